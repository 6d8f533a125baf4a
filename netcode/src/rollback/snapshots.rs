//! The game under rollback: its saves, loads and steps.
//!
//! ggrs asks for a save on every tick, but one can cost half a step, and most are never loaded.
//! So only a few are made, and a load steps forward from the nearest one before it.

use std::{collections::VecDeque, sync::Arc};

use kickback_protocol::{Game, HASH_INTERVAL, Save, Step, Tick};

use crate::play::{Moment, Stepper};

/// Ticks between saves of predicted ticks. A save costs less than the 1.5 steps that a load then
/// repeats on average.
const SAVE_INTERVAL: u32 = 4;

pub(crate) struct Snapshots<G: Game> {
    /// The furthest tick simulated.
    pub head: Tick,
    /// The tick that the last rollback went back to, if the last tick had one.
    pub loaded: Option<Tick>,
    /// No later load will go back before this tick.
    confirmed: Tick,
    /// Oldest first.
    saves: VecDeque<Save<G>>,
    /// Each tick from the oldest save up to the game's.
    moments: VecDeque<Arc<Moment<G>>>,
}

impl<G: Game> Snapshots<G> {
    /// Starts from `present`, which is where the game is.
    pub fn new(present: Arc<Moment<G>>, stepper: &mut Stepper<G>) -> Self {
        let (tick, saves) = (present.tick, VecDeque::from([stepper.simulation.save()]));
        Snapshots { head: tick, loaded: None, confirmed: tick, saves, moments: [present].into() }
    }

    /// Call before the saves, loads and steps of each new tick.
    pub fn begin_tick(&mut self, confirmed: Tick) {
        (self.confirmed, self.loaded) = (confirmed.min(self.head), None);
    }

    pub fn save(&mut self, stepper: &mut Stepper<G>) {
        let tick = stepper.tick();
        let last = self.saves.back().map(|save| save.tick);
        let wanted = if self.loaded.is_some() && tick == self.confirmed {
            // The first tick that the next rollback can reach, and the likeliest.
            true
        } else if tick < self.head {
            false
        } else if tick >= self.confirmed && self.is_predicting() {
            tick.0.is_multiple_of(SAVE_INTERVAL)
        } else {
            last.is_some_and(|last| tick >= last + HASH_INTERVAL / 2)
        };
        if wanted && last < Some(tick) {
            self.saves.push_back(stepper.simulation.save());
        }
    }

    pub fn load(&mut self, tick: Tick, stepper: &mut Stepper<G>) {
        self.saves.retain(|save| save.tick <= tick);
        // If this rollback passes the confirmed tick it saves there, so the old save can be used up.
        let save =
            if tick < self.confirmed { self.saves.pop_back() } else { self.saves.back().cloned() };
        stepper.simulation.load(save.expect("a save at or before the confirmed tick is kept"));
        self.moments.truncate(self.index(tick) + 1);
        for moment in self.moments.range(self.index(stepper.tick()) + 1..) {
            stepper.repeat(&moment.step);
        }
        self.loaded = Some(tick);
    }

    pub fn advance(&mut self, step: Step<G>, stepper: &mut Stepper<G>) {
        self.moments.push_back(stepper.step(step));
        self.head = self.head.max(stepper.tick());
    }

    /// The step that led to `tick`, and the game then.
    pub fn moment(&self, tick: Tick) -> &Arc<Moment<G>> {
        &self.moments[self.index(tick)]
    }

    /// Forgets what no load can need any more. Returns the oldest save, which is final.
    pub fn prune(&mut self) -> &Save<G> {
        while self.saves.get(1).is_some_and(|next| next.tick <= self.confirmed) {
            self.saves.pop_front();
        }
        let oldest = self.saves.front().expect("a save at or before the confirmed tick is kept");
        self.moments.drain(..self.index(oldest.tick));
        oldest
    }

    fn is_predicting(&self) -> bool {
        self.head > self.confirmed
    }

    fn index(&self, tick: Tick) -> usize {
        tick.since(self.moments[0].tick) as usize
    }
}
