//! A Bevy game as the library sees it.

use std::{marker::PhantomData, time::Duration};

use bevy::prelude::*;
use bevy_ggrs::{AdvanceWorld, RollbackFrameCount};
use kickback_netcode::{Game, Hex64, State, Step};
use serde::Serialize;

use crate::{
    BevyGame, SeatInputs, Snapshot, hash::Fields, schedules, slot::Slot, snapshots::Snapshots,
};

/// The [`Game`] for a [`BevyGame`]: name this to a server, a `Request`, SyncTest or the lab.
///
/// [`Game::new`] gives it a headless `World`. A [`Session`](crate::Session) gives it the main one,
/// but only while the client runs.
pub struct WorldGame<G> {
    slot: Slot,
    snapshots: Snapshots,
    game: PhantomData<fn() -> G>,
}

impl<G: BevyGame> WorldGame<G> {
    /// Starts a match in the world that is on loan to `slot`, in place of any earlier one.
    pub(crate) fn in_main_world(slot: Slot, settings: &G::Settings, seed: u64) -> Self {
        slot.with(schedules::clear_match::<G>);
        WorldGame::start(slot, settings, seed)
    }

    fn start(slot: Slot, settings: &G::Settings, seed: u64) -> Self {
        slot.with(|world| {
            G::setup(world, settings, seed);
            world.flush();
        });
        WorldGame { slot, snapshots: Snapshots::default(), game: PhantomData }
    }

    /// Calls `action` with the game's `World`, for a test to look at it or to corrupt it.
    pub fn with_world<R>(&self, action: impl FnOnce(&mut World) -> R) -> R {
        self.slot.with(action)
    }
}

impl<G: BevyGame> State for WorldGame<G> {
    type Snapshot = Snapshot;
    /// A Bevy game draws its entities.
    type View = ();

    fn save(&mut self) -> Snapshot {
        self.slot.with(|world| self.snapshots.save(world))
    }

    fn load(&mut self, snapshot: Snapshot) {
        self.slot.with(|world| self.snapshots.load(world, &snapshot));
    }

    fn view(&self) {}

    fn fields(&self) -> impl Serialize {
        Fields(&self.slot)
    }
}

impl<G: BevyGame> Game for WorldGame<G> {
    type Settings = G::Settings;
    type Input = G::Input;
    type Score = G::Score;
    type StandIn = G::StandIn;

    const NAME: &str = G::NAME;
    const FINGERPRINT: Hex64 = G::FINGERPRINT;
    const TICKS_PER_SECOND: u32 = G::TICKS_PER_SECOND;
    const SEATS: usize = G::SEATS;
    const TEAMS: &[&str] = G::TEAMS;
    const LONGEST_MATCH: Duration = G::LONGEST_MATCH;
    const STEPS_WHEN_OVER: bool = G::STEPS_WHEN_OVER;
    const RESTARTS: bool = G::RESTARTS;

    fn new(settings: &G::Settings, seed: u64) -> Self {
        WorldGame::start(Slot::headless(schedules::headless::<G>()), settings, seed)
    }

    fn step(&mut self, step: &Step<Self>) {
        self.slot.with(|world| {
            let Step { inputs, events } = step.clone();
            world.insert_resource(SeatInputs::<G> { inputs, events });
            world.resource_mut::<RollbackFrameCount>().0 += 1;
            self.snapshots.release_unheld(world);
            world.run_schedule(AdvanceWorld);
        });
        self.slot.end_tick();
    }

    fn score(&self) -> G::Score {
        self.slot.with(|world| G::score(world))
    }

    fn is_over(&self) -> bool {
        self.slot.with(|world| G::is_over(world))
    }

    fn clock(&self) -> u32 {
        self.slot.with(|world| G::clock(world))
    }

    fn with_press(held: G::Input, press: G::Input) -> G::Input {
        G::with_press(held, press)
    }

    fn accept(settings: G::Settings) -> Result<G::Settings, String> {
        G::accept(settings)
    }

    fn compromise(first: &G::Settings, second: &G::Settings) -> G::Settings {
        G::compromise(first, second)
    }

    fn stand_in(settings: &G::Settings) -> G::StandIn {
        G::stand_in(settings)
    }
}
