//! Plays a client with the simulation's bot brain, from outside, as a player would.

use kickback_protocol::{Seat, Tick};
use kickback_sim::{BotLevel, Brain, Command};

use crate::{Client, Stage};

/// A bot at a client's controls.
pub struct Autopilot {
    level: BotLevel,
    seed: u64,
    brain: Option<(Seat, Brain)>,
    seen: Tick,
    asked_for_rematch: bool,
}

impl Autopilot {
    /// A bot of this level, whose choices come from `seed`.
    pub fn new(level: BotLevel, seed: u64) -> Autopilot {
        Autopilot { level, seed, brain: None, seen: Tick(0), asked_for_rematch: false }
    }

    /// Gives the client an input if it has simulated a new tick.
    pub fn drive(&mut self, client: &mut Client) {
        let Some((seat, newest)) = client.seat().zip(client.newest()) else { return };
        if std::mem::replace(&mut self.seen, newest.tick) == newest.tick {
            return;
        }
        self.brain.take_if(|brain| brain.0 != seat);
        let (_, brain) =
            self.brain.get_or_insert_with(|| (seat, Brain::new(seat, self.level, self.seed)));
        let input = brain.think(&newest.view);
        client.input(input);
    }

    /// Is ready for another match as soon as one ends.
    pub fn accept_rematch(&mut self, client: &mut Client) {
        let over = matches!(client.stage(), Stage::Over(_));
        if over && !self.asked_for_rematch {
            client.command(Command::Ready(true));
        }
        self.asked_for_rematch = over;
    }
}
