//! SyncTest: on every tick, roll back and simulate again, and check that nothing changed.
//!
//! It goes through the same saves, loads and steps as a match. So it finds state that a snapshot
//! leaves out, and rules that read a clock, an outside random number or the order of a `HashMap`.
//! [`random`], [`scripted`] and [`recorded`] also step a second game, which finds those in `new`.
//! It runs on one machine, and cannot find arithmetic that differs on another.

use std::collections::VecDeque;

use ggrs::{GgrsRequest, SessionBuilder, SyncTestSession};
use kickback_protocol::{Event, Game, GameExt, Hex64, Seat, Simulation, Step, Tick};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{RandomInputs, difference::StoredFields};
use crate::{
    SavedLog,
    play::{Probes, Stepper},
    rollback::{GgrsConfig, Snapshots},
};

/// How far [`random`], [`scripted`] and [`recorded`] roll back.
const DISTANCE: u32 = 8;
/// The furthest that a [`SyncTest`] rolls back. ggrs keeps 128 inputs.
pub const MAX_DISTANCE: u32 = 100;
/// In [`random`], a seat comes up on each tick. A player leaves it once in this many times...
const TURNS_PER_LEAVE: u32 = 120;
/// ...and takes it again once in this many.
const TURNS_PER_RETURN: u32 = 15;

/// Plays `ticks` with random inputs in every seat, while seats are taken, left absent and freed.
/// When a match is over the next one starts. Returns the last state.
pub fn random<G: Game>(settings: &G::Settings, seed: u64, ticks: u32) -> Result<G, Mismatch> {
    let mut random = Pcg32::seed_from_u64(seed);
    let (mut test, mut played) = (SyncTest::of(settings, seed), Vec::new());
    let mut players = Vec::from_iter(G::seats().map(|_| RandomInputs::<G>::new(random.random())));
    for _ in 0..ticks {
        if test.simulation().summary().over {
            test = SyncTest::of(settings, random.random());
        }
        let mut step = Step::default();
        let seat = Seat(random.random_range(0..G::SEATS as u8));
        if test.simulation().tick() == Tick(0) {
            (step.events, played) = (all_taken(), vec![true; G::SEATS]);
        } else if played[seat.index()] && random.random_ratio(1, TURNS_PER_LEAVE) {
            let absent = Event::SeatAbsent(seat, G::stand_in(settings));
            step.events.extend([absent, Event::SeatFreed(seat)].choose(&mut random));
            played[seat.index()] = false;
        } else if !played[seat.index()] && random.random_ratio(1, TURNS_PER_RETURN) {
            step.events.push(Event::SeatTaken(seat));
            played[seat.index()] = true;
        }
        for seat in G::seats().filter(|seat| played[seat.index()]) {
            step.inputs[seat.index()] = players[seat.index()].for_tick();
        }
        test.step(step)?;
    }
    Ok(test.stepper.simulation.game)
}

/// Plays `ticks` with every seat taken, and with the input that `script` gives for each tick and
/// seat. Returns the last state.
pub fn scripted<G: Game>(
    settings: &G::Settings,
    seed: u64,
    ticks: u32,
    mut script: impl FnMut(Tick, Seat, &G) -> G::Input,
) -> Result<G, Mismatch> {
    let mut test = SyncTest::of(settings, seed);
    for tick in Tick(0).until(Tick(ticks)) {
        let inputs = G::seats().map(|seat| script(tick, seat, &test.simulation().game)).collect();
        test.step(Step { inputs, events: if tick == Tick(0) { all_taken() } else { Vec::new() } })?;
    }
    Ok(test.stepper.simulation.game)
}

/// Plays a real match again. Returns the last state.
pub fn recorded<G: Game>(saved: &SavedLog<G>) -> Result<G, Mismatch> {
    let mut test = SyncTest::of(&saved.settings, saved.seed);
    for tick in Tick(0).until(saved.log.end()) {
        test.step(saved.log.step(tick))?;
    }
    Ok(test.stepper.simulation.game)
}

fn all_taken<G: Game>() -> Vec<Event<G>> {
    G::seats().map(Event::SeatTaken).collect()
}

/// A tick came out differently when it was simulated again.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("tick {tick} changed when it was simulated again: {differs}")]
pub struct Mismatch {
    /// The first such tick.
    pub tick: Tick,
    /// The first field that differs, with its first value and its second.
    pub differs: String,
}

impl Mismatch {
    fn between(tick: Tick, first: &StoredFields, second: &impl Game) -> Mismatch {
        let differs = first.difference(&StoredFields::of(&second.fields()));
        let unnamed = || "something that is in the hash, but not in `fields`".into();
        Mismatch { tick, differs: differs.unwrap_or_else(unnamed) }
    }
}

/// A tick as it was when it was first simulated.
struct FirstRun<G: Game> {
    tick: Tick,
    events: Vec<Event<G>>,
    hash: Hex64,
    fields: StoredFields,
}

/// A ggrs SyncTest session, for a test that makes its own steps.
pub struct SyncTest<G: Game> {
    ggrs: SyncTestSession<GgrsConfig<G>>,
    stepper: Stepper<G>,
    snapshots: Snapshots<G>,
    /// The tick that is ggrs's frame 0.
    origin: Tick,
    distance: u32,
    /// The ticks that a rollback can still reach, oldest first.
    first_runs: VecDeque<FirstRun<G>>,
    rollbacks: u32,
    /// A game that was made apart and never rolls back, as another player's would be.
    twin: Option<Simulation<G>>,
}

impl<G: Game> SyncTest<G> {
    /// Goes on from `simulation`, and rolls back `distance` ticks, up to [`MAX_DISTANCE`].
    pub fn new(simulation: Simulation<G>, distance: u32) -> Self {
        let distance = distance.min(MAX_DISTANCE);
        let session = || {
            SessionBuilder::new()
                .with_num_players(G::SEATS)?
                .with_max_prediction_window(distance as usize + 1)
                .with_check_distance(distance as usize)
                .start_synctest_session()
        };
        let mut stepper = Stepper { simulation, probes: Probes::default() };
        SyncTest {
            ggrs: session().expect("the distance is inside the window"),
            snapshots: Snapshots::new(stepper.present(), &mut stepper),
            origin: stepper.tick(),
            stepper,
            distance,
            first_runs: VecDeque::new(),
            rollbacks: 0,
            twin: None,
        }
    }

    fn of(settings: &G::Settings, seed: u64) -> Self {
        let [simulation, twin] = [(); 2].map(|()| Simulation::new(G::new(settings, seed)));
        assert!(
            !simulation.game.is_over(),
            "the game is over at tick 0, so it would never be stepped"
        );
        SyncTest { twin: Some(twin), ..SyncTest::new(simulation, DISTANCE) }
    }

    /// Rolls back, checks each tick on the way forward again, and then simulates `step`. After a
    /// mismatch the test cannot go on.
    pub fn step(&mut self, step: Step<G>) -> Result<(), Mismatch> {
        for (handle, &input) in step.inputs.iter().enumerate() {
            self.ggrs.add_local_input(handle, input).expect("a step has an input for each seat");
        }
        let requests = self.ggrs.advance_frame().expect("a step has an input for each seat");
        self.snapshots.begin_tick(self.snapshots.head + 1 - self.distance);
        for request in requests {
            match request {
                // ggrs gets no checksum. It would compare a tick later, when the state has gone.
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, None);
                    self.snapshots.save(&mut self.stepper);
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.rollbacks += 1;
                    self.snapshots.load(self.origin + frame as u32, &mut self.stepper);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.advance(
                        inputs.into_iter().map(|(input, _)| input).collect(),
                        &step.events,
                    )?;
                }
            }
        }
        self.snapshots.prune();
        self.first_runs.retain(|first| first.tick + self.distance > self.snapshots.head);

        let (Some(twin), game) = (&mut self.twin, &self.stepper.simulation.game) else {
            return Ok(());
        };
        twin.step(&step);
        match twin.game.hash() == game.hash() {
            true => Ok(()),
            false => {
                Err(Mismatch::between(twin.tick(), &StoredFields::of(&game.fields()), &twin.game))
            }
        }
    }

    /// The game at the newest tick.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.stepper.simulation
    }

    /// How many rollbacks there have been.
    pub fn rollbacks(&self) -> u32 {
        self.rollbacks
    }

    fn advance(&mut self, inputs: Vec<G::Input>, new_events: &[Event<G>]) -> Result<(), Mismatch> {
        let tick = self.stepper.tick() + 1;
        let first = self.first_runs.iter().find(|first| first.tick == tick);
        let events = first.map_or(new_events, |first| &first.events).to_vec();
        self.snapshots.advance(Step { inputs, events }, &mut self.stepper);

        let game = &self.stepper.simulation.game;
        let hash = game.hash();
        match first {
            None => {
                let (events, fields) = (new_events.to_vec(), StoredFields::of(&game.fields()));
                self.first_runs.push_back(FirstRun { tick, events, hash, fields });
                Ok(())
            }
            Some(first) if first.hash == hash => Ok(()),
            Some(first) => Err(Mismatch::between(tick, &first.fields, game)),
        }
    }
}
