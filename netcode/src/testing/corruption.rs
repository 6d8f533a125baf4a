//! Desyncs planted on purpose, for trying out the repair.

use std::str::FromStr;

use derive_where::derive_where;
use kickback_protocol::{Game, ParseError, Simulation, Tick};

use crate::Client;

/// When a client's state goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corruption {
    /// At this tick, until the first repair: a bit flip.
    Flip(Tick),
    /// Whenever this tick is simulated: a platform bug.
    Drift(Tick),
}

impl FromStr for Corruption {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Corruption, ParseError> {
        let text = text.trim().to_ascii_lowercase();
        match text.split_once('@').map(|(name, tick)| (name, tick.parse())) {
            Some(("flip", Ok(tick @ 1..))) => Ok(Corruption::Flip(Tick(tick))),
            Some(("drift", Ok(tick @ 1..))) => Ok(Corruption::Drift(Tick(tick))),
            _ => Err(ParseError("use flip@TICK or drift@TICK, with a tick from 1".into())),
        }
    }
}

/// In each match that `client` starts from now on, `corrupt` changes its state `when`.
pub fn plant<G: Game>(client: &mut Client<G>, when: Corruption, corrupt: fn(&mut G)) {
    client.probes.planted = Some(PlantedDesync { when, corrupt });
}

#[derive_where(Clone)]
pub(crate) struct PlantedDesync<G> {
    when: Corruption,
    corrupt: fn(&mut G),
}

impl<G: Game> PlantedDesync<G> {
    /// Call after every step.
    pub fn strike(&self, simulation: &mut Simulation<G>) {
        let (Corruption::Flip(tick) | Corruption::Drift(tick)) = self.when;
        if tick == simulation.tick() {
            (self.corrupt)(&mut simulation.game);
        }
    }

    /// Whether a repair that begins at this tick ends it.
    pub fn is_cured_at(&self, now: Tick) -> bool {
        matches!(self.when, Corruption::Flip(tick) if tick <= now)
    }
}
