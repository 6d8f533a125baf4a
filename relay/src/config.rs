//! What a host sets for all rooms.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, MAX_PACKET, Mode, Rendezvous};

/// The limits of a room, and what it tells rollback peers.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    /// Where signaling and ICE servers are.
    pub rendezvous: Rendezvous,
    /// The most members without a seat.
    pub max_spectators: usize,
    /// What one player may forward. By default that is what a full room on bad links needs.
    pub forward_bytes_per_second: u32,
    /// The most input changes and events in a log. By default all seats can change their input on
    /// every tick of the longest match, up to 4 million changes in all.
    pub max_log_changes: usize,
    /// How long a seat waits for a player whose socket closed.
    pub seat_kept: Duration,
}

impl RoomConfig {
    /// The defaults for a game.
    pub fn of<G: Game>() -> RoomConfig {
        const MAX_EVENTS: usize = 6000;
        let max_changes = G::SEATS * G::MAX_TICK.0 as usize + MAX_EVENTS;
        RoomConfig {
            rendezvous: Rendezvous::default(),
            max_spectators: 128,
            forward_bytes_per_second: forward_rate::<G>().max(128 * 1024),
            max_log_changes: max_changes.min(4_000_000),
            seat_kept: Duration::from_secs(30),
        }
    }
}

/// Bytes a second that a player sends who has no direct link, and changes their input on every tick.
fn forward_rate<G: Game>() -> u32 {
    /// Inputs are repeated for a round trip, and a bad one is this many ticks.
    const UNACKNOWLEDGED: usize = 48;
    let packet = (20 + UNACKNOWLEDGED * (1 + size_of::<G::Input>())).min(MAX_PACKET);
    let packets = (G::capacity(Mode::Rollback) - 1) as u32 * G::TICKS_PER_SECOND;
    // A clock that is catching up runs a little fast.
    packet as u32 * packets * 9 / 8
}
