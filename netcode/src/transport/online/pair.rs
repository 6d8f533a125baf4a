//! The WebRTC link to one peer: a matchbox socket of its own, whose signals the mesh carries.
//!
//! One socket for all peers would tie their links to one signaling connection, and to each other's
//! failures, and could never forget a handshake that does not end.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use futures::{
    StreamExt,
    channel::{
        mpsc::{self, UnboundedReceiver, UnboundedSender},
        oneshot,
    },
    future,
};
use futures_timer::Delay;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerState, RtcIceServerConfig, SignalingError,
    Signaller, SignallerBuilder, WebRtcSocket,
};

use super::platform;

/// By then ICE has connected or failed.
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(45);

pub(super) struct Pair {
    peer: PeerId,
    outgoing: UnboundedSender<(PeerId, Packet)>,
    incoming: UnboundedReceiver<(PeerId, Packet)>,
    states: UnboundedReceiver<PeerState>,
    connected: bool,
    /// Dropping it ends the task.
    _keep: oneshot::Sender<()>,
}

impl Pair {
    /// Starts a handshake, which reads `events` and writes `requests`.
    pub fn open(
        peer: PeerId,
        ice: RtcIceServerConfig,
        events: UnboundedReceiver<PeerEvent>,
        requests: UnboundedSender<PeerRequest>,
    ) -> Pair {
        // Always our own list of ICE servers, even an empty one: matchbox's default is Google's.
        let (mut socket, run) = WebRtcSocket::builder("")
            .signaller_builder(Arc::new(Handover(Mutex::new(Some(Carried { events, requests })))))
            .ice_server(ice)
            .signaling_keep_alive_interval(None)
            .add_unreliable_channel()
            .build();
        let (outgoing, incoming) = socket.take_channel(0).expect("one channel was added").split();
        let (report, states) = mpsc::unbounded();
        let (keep, dropped) = oneshot::channel::<()>();
        let channel = outgoing.clone();
        let watch = async move {
            // In a browser, matchbox panics if a link opens after its handshake was dropped. So the
            // handshake gets to end, even if the pair has gone.
            let first = future::select(socket.next(), Delay::new(HANDSHAKE_LIMIT)).await;
            if let future::Either::Left((Some((_, state)), _)) = first {
                let _ = report.unbounded_send(state);
                future::select(socket.next(), dropped).await;
            }
            drop(channel);
        };
        platform::spawn(async move {
            future::select(run, Box::pin(watch)).await;
        });
        Pair { peer, outgoing, incoming, states, connected: false, _keep: keep }
    }

    /// Whether the link is up: `None` once it has failed or closed for good.
    pub fn state(&mut self) -> Option<bool> {
        match self.states.try_recv() {
            Ok(state) => self.connected = state == PeerState::Connected,
            Err(mpsc::TryRecvError::Empty) => {}
            Err(mpsc::TryRecvError::Closed) => return None,
        }
        Some(self.connected)
    }

    pub fn send(&self, packet: Vec<u8>) {
        // If the link has closed, `state` says so.
        let _ = self.outgoing.unbounded_send((self.peer, packet.into()));
    }

    pub fn receive(&mut self) -> Option<Vec<u8>> {
        self.incoming.try_recv().ok().map(|(_, packet)| packet.into())
    }
}

#[derive(Debug)]
struct Carried {
    events: UnboundedReceiver<PeerEvent>,
    requests: UnboundedSender<PeerRequest>,
}

#[cfg_attr(not(target_arch = "wasm32"), async_trait::async_trait)]
#[cfg_attr(target_arch = "wasm32", async_trait::async_trait(?Send))]
impl Signaller for Carried {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        let _ = self.requests.unbounded_send(request);
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        match self.events.next().await {
            Some(event) => Ok(event),
            None => future::pending().await,
        }
    }
}

#[derive(Debug)]
struct Handover(Mutex<Option<Carried>>);

#[cfg_attr(not(target_arch = "wasm32"), async_trait::async_trait)]
#[cfg_attr(target_arch = "wasm32", async_trait::async_trait(?Send))]
impl SignallerBuilder for Handover {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let carried = self.0.lock().ok().and_then(|mut carried| carried.take());
        Ok(Box::new(carried.expect("a socket asks for its signaller once")))
    }
}
