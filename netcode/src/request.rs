//! What a player asks for when they connect.

use derive_where::derive_where;
use kickback_protocol::{Game, MatchmakingRequest, Mode, RoomCode};

use crate::NetProfile;

/// Where to play, and how.
#[derive_where(Clone, Debug)]
pub struct Request<G: Game> {
    /// The room, or none for quick match.
    pub room: Option<RoomCode>,
    /// The first message to the server. Without a fingerprint it gets this build's.
    pub join: MatchmakingRequest<G>,
    /// Lag, jitter and loss to add to this client's links.
    pub net: NetProfile,
    /// Whether to try direct links in rollback.
    pub webrtc: bool,
    /// Whether to get a [`ClientEvent`](crate::ClientEvent) for every simulated tick. Then no event
    /// is ever dropped, so take them all the time.
    pub tick_events: bool,
}

impl<G: Game> Request<G> {
    /// Asks for a seat in `room`, which is created in this mode if it does not exist, or else for a
    /// quick match. Play starts once two are there.
    pub fn new(room: Option<RoomCode>, mode: Mode) -> Self {
        let mut request = Request { room, ..Request::default() };
        request.join.options.mode = mode;
        request
    }
}

impl<G: Game> Default for Request<G> {
    fn default() -> Self {
        let (join, net) = Default::default();
        Request { room: None, join, net, webrtc: true, tick_events: false }
    }
}
