//! Serves signaling connections. `matchbox_signaling`'s own handler takes 64 MB messages and
//! queues without bound, so the socket is set up here and then handed to the topology.

use std::{
    io,
    num::NonZeroU32,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::Ordering::Relaxed},
    time::Duration,
};

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use futures::{Sink, SinkExt, StreamExt};
use kickback_protocol::{Refusal, RoomCode};
use matchbox_signaling::{NoCallbacks, SignalingTopology, WsStateMeta};
use tokio::{sync::mpsc, time};
use tungstenite::error::{Error, ProtocolError};
use uuid::Uuid;

use crate::{
    Meter, Switchboard,
    topology::{Caller, Mailbox, SeparateRooms, Status},
};

/// A connection that stays silent for this many keep-alive intervals is dead.
pub const SILENT_KEEP_ALIVES: u8 = 4;
/// Most signals fit, and the default of 128 KiB would be most of a player's memory.
pub(crate) const BUFFER_BYTES: usize = 1024;
/// How many times longer a signal can be once it is written out again, as `1e15` is.
const SIGNAL_GROWTH: usize = 4;
/// Closing a socket with unread input resets it, which can destroy the refusal on its way.
const LINGER: Duration = Duration::from_millis(500);

/// What one [`Hub`] allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Rooms at once.
    pub rooms: usize,
    /// The size of one message from a peer.
    pub message_bytes: usize,
    /// A peer's average message rate.
    pub signals_per_second: NonZeroU32,
    /// What may wait for a peer that does not read.
    pub send_queue_bytes: usize,
    /// The silence after which a peer is pinged.
    pub keep_alive: Duration,
}

/// The signaling service. Clones share their rooms.
#[derive(Clone)]
pub struct Hub(Arc<(Limits, Mutex<Switchboard<Mailbox>>)>);

impl Hub {
    /// A service with no rooms.
    pub fn new(limits: Limits) -> Hub {
        Hub(Arc::new((limits, Mutex::new(Switchboard::new(limits.rooms)))))
    }

    /// How many rooms have a peer in them.
    pub fn rooms(&self) -> usize {
        self.switchboard().rooms()
    }

    /// Whether anyone is in the room.
    pub fn has_room(&self, code: &RoomCode) -> bool {
        self.switchboard().has_room(code)
    }

    /// Puts the limits on a socket that is about to open.
    pub fn bound(&self, upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
        let Limits { message_bytes, send_queue_bytes, .. } = self.limits();
        upgrade
            .read_buffer_size(BUFFER_BYTES)
            .write_buffer_size(BUFFER_BYTES)
            // Answers to pings pass the mailbox by, and gather here while the peer does not read.
            .max_write_buffer_size(send_queue_bytes + SIGNAL_GROWTH * message_bytes)
            .max_message_size(message_bytes)
            .max_frame_size(message_bytes)
    }

    /// Serves one peer until it leaves, is refused, or `stop` completes. `meter` counts what is
    /// read from under the socket.
    pub async fn serve(
        &self,
        socket: WebSocket,
        meter: Meter,
        code: RoomCode,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Refusal> {
        meter.start(self.limits().message_bytes);
        let (mut sink, receiver) = socket.split();
        let (sender, mut events) = mpsc::unbounded_channel();
        let (peer_id, status) = (Uuid::new_v4().into(), Arc::<Status>::default());
        let reading = SeparateRooms::state_machine(WsStateMeta {
            room: code.to_string(),
            peer_id,
            sender,
            receiver,
            callbacks: NoCallbacks {},
            state: Caller { hub: self.clone(), code: code.clone(), status: status.clone(), meter },
        });
        let writing = async {
            while let Some(Ok(event)) = events.recv().await {
                status.queued.fetch_sub(event.to_text().map_or(0, str::len), Relaxed);
                if sink.send(event).await.is_err() {
                    break;
                }
            }
        };
        tokio::select! {
            () = reading => {}
            () = writing => {}
            _ = status.refusal.wait() => {}
            () = stop => drop(status.refusal.set(Refusal::ShuttingDown)),
        }
        self.switchboard().leave(&code, peer_id);
        drop(events);
        let Some(&refusal) = status.refusal.get() else { return Ok(()) };
        refuse(sink, refusal).await;
        Err(refusal)
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.0
    }

    pub(crate) fn switchboard(&self) -> MutexGuard<'_, Switchboard<Mailbox>> {
        self.0.1.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Closes a signaling socket. The matchbox protocol has no refusal, so the close frame says why.
pub async fn refuse(mut socket: impl Sink<Message> + Unpin, refusal: Refusal) {
    let frame = CloseFrame { code: close_code::POLICY, reason: refusal.to_string().into() };
    _ = time::timeout(LINGER, socket.send(Message::Close(Some(frame)))).await;
    time::sleep(LINGER).await;
}

/// What a peer did wrong to cause a WebSocket error; nothing if it has just gone.
pub fn fault(error: &Error) -> Option<Refusal> {
    match error {
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
        Error::Capacity(_) => Some(Refusal::TooLarge),
        Error::Io(error) if error.kind() == io::ErrorKind::QuotaExceeded => Some(Refusal::TooLarge),
        Error::Protocol(_) | Error::Utf8(_) => Some(Refusal::Malformed),
        _ => None,
    }
}
