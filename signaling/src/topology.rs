//! The `matchbox_signaling` topology: what happens on one peer's connection.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use async_trait::async_trait;
use axum::extract::ws::Message;
use futures::StreamExt;
use kickback_protocol::{Refusal, RoomCode};
use matchbox_protocol::JsonPeerEvent;
use matchbox_signaling::{
    NoCallbacks, SignalingState, SignalingTopology, WsStateMeta,
    common_logic::{SignalingChannel, parse_request, try_send},
};
use tokio::{sync::SetOnce, time::timeout};

use crate::{Hub, Line, Meter, Pace, SILENT_KEEP_ALIVES, hub::BUFFER_BYTES};

/// What the two halves of a connection, and the peers that write to it, share.
#[derive(Default)]
pub(crate) struct Status {
    /// Bytes of events that wait for the socket. The library's channel has no bound of its own.
    pub queued: AtomicUsize,
    /// The first reason to close the connection.
    pub refusal: SetOnce<Refusal>,
}

/// A peer's bounded send queue.
pub(crate) struct Mailbox {
    sender: SignalingChannel,
    status: Arc<Status>,
    limit: usize,
}

impl Line for Mailbox {
    fn send(&self, event: &JsonPeerEvent) {
        let text = event.to_string();
        if self.status.queued.fetch_add(text.len(), Relaxed) > self.limit {
            _ = self.status.refusal.set(Refusal::TooSlow);
        } else {
            // This fails only for a peer that is on its way out.
            _ = try_send(&self.sender, Message::text(text));
        }
    }
}

/// One connection's state.
#[derive(Clone)]
pub(crate) struct Caller {
    pub hub: Hub,
    pub code: RoomCode,
    pub status: Arc<Status>,
    pub meter: Meter,
}

impl SignalingState for Caller {}

/// A full mesh in each room, and nothing between rooms.
pub(crate) struct SeparateRooms;

#[async_trait]
impl SignalingTopology<NoCallbacks, Caller> for SeparateRooms {
    async fn state_machine(mut peer: WsStateMeta<NoCallbacks, Caller>) {
        if let Err(refusal) = converse(&mut peer).await {
            _ = peer.state.status.refusal.set(refusal);
        }
    }
}

async fn converse(peer: &mut WsStateMeta<NoCallbacks, Caller>) -> Result<(), Refusal> {
    let Caller { hub, code, status, meter } = &peer.state;
    let limits = hub.limits();
    let (sender, status) = (peer.sender.clone(), status.clone());
    let mailbox = Mailbox { sender, status, limit: limits.send_queue_bytes };
    hub.switchboard().join(code, peer.peer_id, mailbox)?;

    let pace = Pace::new(limits.signals_per_second);
    let mut silent = 0;
    loop {
        let Ok(next) = timeout(limits.keep_alive, peer.receiver.next()).await else {
            // A hidden tab's timers sleep, and its keep-alives with them, but it answers pings.
            silent += 1;
            if silent >= SILENT_KEEP_ALIVES {
                return Err(Refusal::Timeout);
            }
            _ = try_send(&peer.sender, Message::Ping(Default::default()));
            continue;
        };
        silent = 0;
        let message = match next {
            None => return Ok(()),
            Some(Err(error)) => return cause(error).map_or(Ok(()), Err),
            Some(Ok(message)) => message,
        };
        // Up to a buffer of what was read belongs to the messages after this one.
        let on_wire = meter.take().saturating_sub(BUFFER_BYTES);
        if !pace.allows(on_wire.max(message.to_text().map_or(0, str::len))) {
            return Err(Refusal::TooFast);
        }
        if matches!(message, Message::Text(_) | Message::Binary(_)) {
            let request = parse_request(Ok(message)).map_err(|_| Refusal::Malformed)?;
            hub.switchboard().request(code, peer.peer_id, request);
        }
    }
}

fn cause(error: axum::Error) -> Option<Refusal> {
    crate::hub::fault(error.into_inner().downcast_ref()?)
}
