//! Lets a room's referee simulate this game.

use kickback_protocol::{Rules, Simulation, Step, Summary};

use crate::{FINGERPRINT, World};

/// The rules of this build.
pub const RULES: Rules =
    Rules { fingerprint: FINGERPRINT, start: |settings| Box::new(World::new(settings)) };

impl Simulation for World {
    fn step(&mut self, step: &Step) {
        World::step(self, step);
    }

    fn summary(&self) -> Summary {
        World::summary(self)
    }
}
