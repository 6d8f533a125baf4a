//! Rollbacks without a network, through the same saves, loads and steps as a match: SyncTest, which
//! checks them, and a rehearsal, which benchmarks time.

use std::{collections::VecDeque, sync::Arc};

use kickback_protocol::{Input, Seat, Tick};
use kickback_sim::{View, World};

use super::{adapter::Adapter, engine::Engine, snapshots::Snapshots};
use crate::stepper::Stepper;

fn snapshots(world: World) -> Snapshots {
    let view = Arc::new(world.view());
    Snapshots::new(world, view, Stepper::default())
}

/// A re-simulated tick came out differently.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("tick {tick} changed when it was simulated again: {differs}")]
pub struct Mismatch {
    /// The first such tick.
    pub tick: Tick,
    /// What differs.
    pub differs: String,
}

/// A ggrs SyncTest session: on every tick it rolls back, re-simulates, and compares hashes.
pub struct SyncTest {
    engine: Engine,
    distance: u32,
    /// How recent ticks looked when they were first simulated, to say what differs.
    first_views: VecDeque<Arc<View>>,
    difference: Option<Mismatch>,
    rollbacks: u32,
}

impl SyncTest {
    /// Tests `world`, with inputs for `seats`, rolling back `distance` ticks.
    pub fn new(world: World, seats: &[Seat], distance: u32) -> Result<SyncTest, ggrs::GgrsError> {
        let engine = Engine::sync_test(snapshots(world), seats, distance)?;
        Ok(SyncTest {
            engine,
            distance,
            first_views: VecDeque::new(),
            difference: None,
            rollbacks: 0,
        })
    }

    /// Simulates one more tick, with an input for each seat.
    pub fn tick(&mut self, inputs: &[Input]) -> Result<(), Mismatch> {
        let safe = self.engine.snapshots().head + 1 - self.distance;
        self.engine.tick(inputs.iter().copied().enumerate(), safe);
        if let Some(tick) = self.engine.mismatch() {
            let hidden = || Mismatch {
                tick,
                differs: "state outside the bodies: rules, bots or the RNG".into(),
            };
            return Err(self
                .difference
                .take()
                .filter(|found| found.tick <= tick)
                .unwrap_or_else(hidden));
        }

        let snapshots = self.engine.snapshots_mut();
        self.rollbacks += u32::from(snapshots.loaded.is_some());
        self.first_views.retain(|view| snapshots.loaded.is_none_or(|loaded| view.tick > loaded));
        let difference = self.first_views.iter().find_map(|first| {
            let difference = first.difference(&snapshots.moment(first.tick).view)?;
            Some(Mismatch { tick: first.tick, differs: difference.to_string() })
        });
        self.difference = self.difference.take().or(difference);
        self.first_views.push_back(snapshots.moment(snapshots.head).view.clone());
        snapshots.prune();
        Ok(())
    }

    /// The world at the newest tick.
    pub fn world(&self) -> &World {
        &self.engine.snapshots().world
    }

    /// How many rollbacks ggrs has asked for.
    pub fn rollbacks(&self) -> u32 {
        self.rollbacks
    }
}

/// A real two-player session whose remote player is `depth - 1` ticks late and never does what was
/// predicted: the worst case, in which every tick restores the world and simulates `depth` ticks.
pub struct Rehearsal {
    engine: Engine,
    adapter: Adapter,
    start: Tick,
    lag: u32,
}

impl Rehearsal {
    /// Runs `world` up to its first rollback.
    pub fn new(world: World, depth: u32) -> Rehearsal {
        let (start, lag) = (world.tick(), depth.max(2) - 1);
        let (mut engine, adapter) = Engine::peer(snapshots(world), &Seat::ALL[..2], 0, lag + 1);
        (0..lag).for_each(|_| engine.tick([(0, Input::NEUTRAL)], start));
        Rehearsal { engine, adapter, start, lag }
    }

    /// One rollback. Returns how many ticks it simulated.
    pub fn roll_back(&mut self) -> u32 {
        let late = self.engine.snapshots().head - self.lag;
        let frame = late.since(self.start) as i32;
        let input = |frame: i32| Input {
            move_x: if frame < 0 { 0 } else { 1 + (frame % 2) as i8 },
            ..Input::NEUTRAL
        };
        self.adapter.feed(1, 2, frame, input(frame - 1), [input(frame)].into_iter());
        self.engine.tick([(0, Input::NEUTRAL)], late + 1);
        let snapshots = self.engine.snapshots_mut();
        snapshots.prune();
        snapshots.loaded.map_or(1, |loaded| snapshots.head.since(loaded))
    }

    /// The world at the newest tick.
    pub fn world(&self) -> &World {
        &self.engine.snapshots().world
    }
}
