//! What a referee needs of a game in order to simulate a log.

use crate::{Hex64, Settings, Step, Summary};

/// One version of a game's rules.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Clients with this fingerprint play by these rules.
    pub fingerprint: Hex64,
    /// Builds the world at tick 0.
    pub start: fn(Settings) -> Box<dyn Simulation>,
}

/// A world, as far as a referee looks into it.
pub trait Simulation: Send {
    /// Applies the next entry of the log.
    fn step(&mut self, step: &Step);
    /// What a player whose world is right reports now.
    fn summary(&self) -> Summary;
}
