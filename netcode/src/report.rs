//! The figures that a client keeps: the report for scripts, and the live ones for the net graph.

use std::{collections::BTreeMap, time::Duration};

use derive_where::derive_where;
use kickback_protocol::{Game, Hex64, Mode, Seat, Tick};
use serde::Serialize;

/// A report has the hash of every this many ticks.
pub(crate) const REPORT_INTERVAL: u32 = 60;
/// A shorter wait for the network is not felt as a stall.
const STALL: Duration = Duration::from_millis(50);

/// How a peer's packets travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Path {
    /// Over a WebRTC data channel.
    Direct,
    /// Through the room's WebSocket.
    Relayed,
}

/// How a match went, in a form that scripts can read as JSON.
#[derive_where(Clone, Debug, Default)]
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Report<G: Game> {
    /// The netcode.
    pub mode: Mode,
    /// None for a spectator.
    pub seat: Option<Seat>,
    /// The last confirmed tick.
    pub tick: Tick,
    /// The state's hash at every 60th confirmed tick, as it stands after any repair.
    pub hashes: BTreeMap<Tick, Hex64>,
    /// The confirmed score.
    pub score: G::Score,
    /// How many rollbacks there were.
    pub rollbacks: u32,
    /// The deepest, in ticks.
    pub max_rollback: u32,
    /// Waits of over 50 ms for the network once play began, epoch changes included.
    pub stalls: u32,
    /// The longest of them.
    pub longest_stall_ms: u32,
    /// Desyncs that the room announced.
    pub desyncs: u32,
    /// Restarts that the room announced.
    pub restarts: u32,
    /// From first connecting, or from the room filling if that is later, to the first live tick.
    pub join_ms: Option<u32>,
    /// For each peer played with, the path last used.
    pub links: Vec<Path>,
    /// Data-channel messages.
    pub datagrams_sent: u64,
    /// Payload bytes on all links.
    pub bytes_sent: u64,
    /// Payload bytes on all links.
    pub bytes_received: u64,
    /// Peers' packets that were malformed, out of bounds, or for another epoch or match.
    pub packets_dropped: u32,
}

/// One peer's link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PeerStats {
    /// The peer.
    pub seat: Seat,
    /// How its packets arrive.
    pub path: Path,
    /// From sending an input to its acknowledgement.
    pub rtt_ms: f32,
}

/// How the network is doing right now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stats {
    /// The netcode.
    pub mode: Mode,
    /// The last confirmed tick.
    pub tick: Tick,
    /// The latest confirmed hash.
    pub hash: Option<(Tick, Hex64)>,
    /// The latest hash that the room saw all players agree on.
    pub agreed: Option<(Tick, Hex64)>,
    /// The round trip to the room.
    pub rtt_ms: f32,
    /// Ticks predicted in rollback, or waiting in the jitter buffer.
    pub depth: f32,
    /// A running total.
    pub rollbacks: u32,
    /// A running total.
    pub stalls: u32,
    /// A running total.
    pub bytes_sent: u64,
    /// A running total.
    pub bytes_received: u64,
    /// What a tick costs.
    pub step_us: f32,
    /// The peers of the running epoch.
    pub peers: Vec<PeerStats>,
}

/// Counts the waits for the network.
#[derive(Debug, Default)]
pub(crate) struct Stalls {
    pub count: u32,
    pub longest: Duration,
    since: Option<Duration>,
    counted: bool,
}

impl Stalls {
    pub fn observe(&mut self, waiting: bool, now: Duration) {
        let waited = self.waited(now);
        if waiting && waited > STALL {
            self.count += u32::from(!std::mem::replace(&mut self.counted, true));
            self.longest = self.longest.max(waited);
        }
        self.since = waiting.then(|| self.since.unwrap_or(now));
        self.counted &= waiting;
    }

    pub fn waited(&self, now: Duration) -> Duration {
        self.since.map_or(Duration::ZERO, |since| now - since)
    }
}
