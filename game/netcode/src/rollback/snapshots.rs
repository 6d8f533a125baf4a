//! The world under rollback: its saves, loads and steps.
//!
//! ggrs asks for a save on every tick, but a clone costs almost half a step and most saves are never
//! loaded. So only a few are made, and a load steps forward from the nearest one before it.

use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::Resource;
use kickback_protocol::{HASH_INTERVAL, Step, Tick};
use kickback_sim::{View, World};

use crate::stepper::{Moment, Stepper};

/// Ticks between saves of predicted ticks. A save costs less than the 1.5 steps that a load then
/// repeats on average.
const SAVE_INTERVAL: u32 = 4;

#[derive(Resource)]
pub(super) struct Snapshots {
    pub world: World,
    pub stepper: Stepper,
    /// No later load will go back before this tick. Set before each run of the session.
    pub safe: Tick,
    /// The furthest tick simulated.
    pub head: Tick,
    /// The tick that the last run loaded, if it did.
    pub loaded: Option<Tick>,
    /// Oldest first.
    saves: VecDeque<World>,
    /// Each tick from the oldest save up to the world's.
    moments: VecDeque<Moment>,
}

impl Snapshots {
    pub fn new(world: World, view: Arc<View>, stepper: Stepper) -> Snapshots {
        let tick = world.tick();
        let moments = VecDeque::from([Moment { step: Step::default(), view, summary: None }]);
        let saves = VecDeque::from([world.clone()]);
        Snapshots { world, stepper, safe: tick, head: tick, loaded: None, saves, moments }
    }

    pub fn save(&mut self) {
        let tick = self.world.tick();
        let last = self.saves.back().map(World::tick);
        let wanted = if self.loaded.is_some() && tick == self.safe {
            // The first tick that the next rollback can reach, and the likeliest.
            true
        } else if tick < self.head {
            false
        } else if tick >= self.safe && self.is_predicting() {
            tick.0.is_multiple_of(SAVE_INTERVAL)
        } else {
            last.is_some_and(|last| tick >= last + HASH_INTERVAL / 2)
        };
        if wanted && last < Some(tick) {
            self.saves.push_back(self.world.clone());
        }
    }

    pub fn load(&mut self, tick: Tick) {
        self.saves.retain(|save| save.tick() <= tick);
        // If this rollback passes the safe tick it saves there, so the old save can be used up.
        let save =
            if tick < self.safe { self.saves.pop_back() } else { self.saves.back().cloned() };
        self.world = save.expect("a save at or before the safe tick is kept");
        self.moments.truncate(self.index(tick) + 1);
        for moment in self.moments.range(self.index(self.world.tick()) + 1..) {
            self.stepper.repeat(&mut self.world, &moment.step);
        }
        self.loaded = Some(tick);
    }

    pub fn advance(&mut self, step: Step) {
        self.moments.push_back(self.stepper.step(&mut self.world, step));
        self.head = self.head.max(self.world.tick());
    }

    /// The step that led to `tick`, and the world then.
    pub fn moment(&self, tick: Tick) -> &Moment {
        &self.moments[self.index(tick)]
    }

    /// Forgets what no load can need any more. Returns the oldest save, which is final.
    pub fn prune(&mut self) -> &World {
        while self.saves.get(1).is_some_and(|next| next.tick() <= self.safe) {
            self.saves.pop_front();
        }
        let oldest = self.saves.front().expect("a save at or before the safe tick is kept");
        self.moments.drain(..self.index(oldest.tick()));
        oldest
    }

    /// The world at `tick`, which must not be before the safe tick.
    pub fn into_world(mut self, tick: Tick) -> World {
        if tick < self.world.tick() {
            self.load(tick);
        }
        self.world
    }

    fn is_predicting(&self) -> bool {
        self.head > self.safe
    }

    fn index(&self, tick: Tick) -> usize {
        tick.since(self.moments[0].view.tick) as usize
    }
}
