//! The ball game's server, inside the game or the bot.

use std::{io, net::SocketAddr};

pub use kickback_serve::Embedded;

/// Starts one on `address`; port 0 picks a port.
pub fn embed(address: SocketAddr) -> io::Result<Embedded> {
    Embedded::start::<kickback_sim::World>(address)
}
