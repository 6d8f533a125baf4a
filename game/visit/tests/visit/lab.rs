//! The library's lab, with bots at the controls.

use std::time::Duration;

use kickback_netcode::{Mode, NetProfile, testing::Pilot};
use kickback_sim::{BotLevel, World};
use kickback_visit::Autopilot;

pub type Lab = kickback_netcode::testing::Lab<World>;

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn bot(level: BotLevel, seed: u64) -> Pilot<World> {
    let mut bot = Autopilot::new(level, seed);
    Box::new(move |client| bot.drive(client))
}

/// A match of bots that has just started. Peer `n` has seat `n`.
pub fn playing(mode: Mode, players: u8, net: NetProfile) -> Lab {
    let mut lab = Lab::new(7);
    lab.pilots = |seed| bot(BotLevel::Normal, seed);
    lab.start(vec![Lab::request(mode, players, net); players.into()], |_, _| {});
    lab
}
