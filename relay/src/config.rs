//! What a host sets for all rooms.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, Rendezvous};

/// The limits of a room, and what it tells rollback peers.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    /// Where signaling and ICE servers are.
    pub rendezvous: Rendezvous,
    /// The most members without a seat.
    pub max_spectators: usize,
    /// What one player may forward. Seven relayed peers on a bad link take about 40 KB a second.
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
            forward_bytes_per_second: 128 * 1024,
            max_log_changes: max_changes.min(4_000_000),
            seat_kept: Duration::from_secs(30),
        }
    }
}
