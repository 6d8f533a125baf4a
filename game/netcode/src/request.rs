//! What a player asks for when they connect.

use kickback_protocol::{MatchmakingRequest, RoomCode};

use crate::{Fault, NetProfile};

/// Where to play, and how.
#[derive(Clone, Debug)]
pub struct Request {
    /// The room, or none for quick match.
    pub room: Option<RoomCode>,
    /// The first message to the server. Without a fingerprint it gets this build's.
    pub join: MatchmakingRequest,
    /// Lag, jitter and loss to add to this client's links.
    pub net: NetProfile,
    /// Whether to try direct links in rollback.
    pub webrtc: bool,
    /// Whether to keep [`Record`](crate::Record)s for a replay.
    pub record: bool,
    /// A desync to plant.
    pub fault: Option<Fault>,
}

impl Default for Request {
    fn default() -> Request {
        let (join, net) = Default::default();
        Request { room: None, join, net, webrtc: true, record: false, fault: None }
    }
}
