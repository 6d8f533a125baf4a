//! Watching over a match: round trips, hashes, and what the room does when they differ.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, Hex64, LogChunk, Tick};

/// Measures the round trip, and tells the room how this client is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ping {
    /// The client's clock in milliseconds, echoed in the [`Pong`].
    pub sent: u32,
    /// The client's round trip to the room.
    pub rtt_ms: u16,
    /// Its longest round trip to a peer, in rollback.
    pub peer_rtt_ms: u16,
    /// What a tick costs it, in microseconds.
    pub step_us: u16,
}

/// The answer to a [`Ping`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pong {
    /// From the ping.
    pub sent: u32,
    /// How long the room's log is.
    pub log_end: Tick,
    /// The last tick whose hash all players agreed on.
    pub agreed: Tick,
}

/// What the players must agree on at a tick.
#[derive_where(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", default)]
pub struct Summary<G: Game> {
    /// The state's hash.
    pub hash: Hex64,
    /// How the match stands.
    pub score: G::Score,
    /// The game's own [clock](Game::clock).
    pub clock: u32,
    /// Whether the match has ended.
    pub over: bool,
}

/// A player's state at a confirmed tick, sent every [`HASH_INTERVAL`](crate::HASH_INTERVAL) ticks.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct StateHash<G: Game> {
    /// The number of ticks simulated.
    pub tick: Tick,
    /// The `round` of the last `GameStart` or [`Desync`], so that reports from before it do not count.
    #[serde(default)]
    pub round: u32,
    /// The state then.
    pub state: Summary<G>,
    /// In rollback, the [checksum](crate::Log::checksum) of the log that led there. A peer takes the
    /// others' inputs from them, and they may have told the room something else.
    #[serde(default)]
    pub log: Option<Hex64>,
}

/// A player's state is wrong.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub struct Desync<G: Game> {
    /// For the receiver's next `StateHash`.
    pub round: u32,
    /// The first reported tick that differs.
    pub tick: Tick,
    /// What the receiver should do about it.
    pub remedy: Remedy,
    /// For a repair in rollback: the room's log from where the repair starts.
    #[serde(default)]
    pub log: Option<LogChunk<G>>,
}

/// What a client does about a [`Desync`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Remedy {
    /// Simulate the room's log again from an earlier tick, and report again.
    Repair {
        /// The hashed tick before the one that differs.
        from: Tick,
        /// The right hash then. A client that had another one starts from tick 0.
        hash: Hex64,
    },
    /// Nothing: a vote found no majority even after a repair, so the log gets a restart.
    Restart,
    /// Nothing: another player is wrong. This state is worth keeping, to compare with theirs.
    Keep,
}
