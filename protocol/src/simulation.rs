//! A game with its tick: what clients, the referee and the checks all step through a log.

use derive_where::derive_where;

use crate::{Game, GameExt, Log, Step, Summary, Tick};

/// A game, and how many entries of the log it has been given.
pub struct Simulation<G: Game> {
    /// The state.
    pub game: G,
    tick: Tick,
}

/// A [`Simulation`] as it was at one tick.
#[derive_where(Clone)]
pub struct Save<G: Game> {
    /// When.
    pub tick: Tick,
    snapshot: G::Snapshot,
}

impl<G: Game> Simulation<G> {
    /// Starts from a game that is at tick 0.
    pub fn new(game: G) -> Self {
        Simulation { game, tick: Tick(0) }
    }

    /// The number of ticks simulated.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Applies the next entry of the log.
    pub fn step(&mut self, step: &Step<G>) {
        if G::STEPS_WHEN_OVER || !self.game.is_over() {
            self.game.step(step);
        }
        self.tick = self.tick + 1;
    }

    /// Applies the entries of `log` up to `end`.
    pub fn run(&mut self, log: &Log<G>, end: Tick) {
        for tick in self.tick.until(end) {
            self.step(&log.step(tick));
        }
    }

    /// What a player whose state is right reports now.
    pub fn summary(&self) -> Summary<G> {
        Summary {
            hash: self.game.hash(),
            score: self.game.score(),
            clock: self.game.clock(),
            over: self.game.is_over() || self.tick >= G::MAX_TICK,
        }
    }

    /// Takes a snapshot.
    pub fn save(&mut self) -> Save<G> {
        Save { tick: self.tick, snapshot: self.game.save() }
    }

    /// Goes back to a snapshot.
    pub fn load(&mut self, save: Save<G>) {
        self.game.load(save.snapshot);
        self.tick = save.tick;
    }
}
