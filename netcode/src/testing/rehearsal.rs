//! The worst case of rollback, for a benchmark to time.

use kickback_protocol::{Game, Seat, Simulation, Tick};

use crate::{
    play::{Probes, Stepper},
    rollback::{Engine, Snapshots},
};

/// A real two-player session whose remote player is `depth - 1` ticks late and never does what was
/// predicted, so that every tick restores the state and simulates `depth` ticks.
pub struct Rehearsal<G: Game> {
    stepper: Stepper<G>,
    engine: Engine<G>,
    inputs: [G::Input; 2],
    lag: u32,
}

impl<G: Game> Rehearsal<G> {
    /// Runs up to the first rollback. The remote player takes turns between `inputs`, whose held
    /// parts must differ from each other and from the default.
    pub fn new(simulation: Simulation<G>, depth: u32, inputs: [G::Input; 2]) -> Self {
        let (start, lag) = (simulation.tick(), depth.max(2) - 1);
        let mut stepper = Stepper { simulation, probes: Probes::default() };
        let snapshots = Snapshots::new(stepper.present(), &mut stepper);
        let mut engine = Engine::new(snapshots, &[Seat(0), Seat(1)], 0, lag + 1);
        (0..lag).for_each(|_| engine.tick(G::Input::default(), start, &mut stepper));
        Rehearsal { stepper, engine, inputs, lag }
    }

    /// One rollback. Returns how many ticks it simulated.
    pub fn roll_back(&mut self) -> u32 {
        let late = self.engine.snapshots.head - self.lag;
        self.engine.feed(1, late, late + 1, |tick: Tick| self.inputs[tick.0 as usize % 2]);
        self.engine.tick(G::Input::default(), late + 1, &mut self.stepper);
        let snapshots = &mut self.engine.snapshots;
        snapshots.prune();
        snapshots.loaded.map_or(1, |loaded| snapshots.head.since(loaded))
    }

    /// The state at the newest tick.
    pub fn game(&self) -> &G {
        &self.stepper.simulation.game
    }
}
