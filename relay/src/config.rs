//! What a host sets for all rooms.

use std::time::Duration;

use kickback_protocol::{Rendezvous, Rules};

/// The limits of a room, and what it tells rollback peers.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    /// What the referee simulates by. A room whose clients have other rules falls back to a vote.
    pub rules: Option<Rules>,
    /// Where signaling and ICE servers are.
    pub rendezvous: Rendezvous,
    /// The most members without a seat.
    pub max_spectators: usize,
    /// What one player may forward. Seven relayed peers on a bad link take about 40 KB a second.
    pub forward_bytes_per_second: u32,
    /// The most input changes and events in a log. Eight players who change their input on every
    /// tick of the longest match make 144,000.
    pub max_log_changes: usize,
    /// How long a seat waits for a player whose socket closed.
    pub seat_kept: Duration,
}

impl Default for RoomConfig {
    fn default() -> RoomConfig {
        RoomConfig {
            rules: None,
            rendezvous: Rendezvous::default(),
            max_spectators: 128,
            forward_bytes_per_second: 128 * 1024,
            max_log_changes: 150_000,
            seat_kept: Duration::from_secs(30),
        }
    }
}
