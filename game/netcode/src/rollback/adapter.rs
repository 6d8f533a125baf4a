//! The socket that ggrs sees. It plays a perfect peer for each remote seat: it answers the handshake
//! at once, and hands over checked inputs in order, in ggrs's own message format.
//!
//! `ggrs::Message` has private fields but is serde, so messages are built from a mirror of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggrs::NonBlockingSocket;
use kickback_protocol::Input;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// ggrs's `Message`: a header with a magic number, and a body.
type Mirror = (u16, Body);

/// The first variants of ggrs's `MessageBody`, in its order.
#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        connected: Vec<(bool, i32)>,
        disconnect: bool,
        start_frame: i32,
        ack_frame: i32,
        bytes: Vec<u8>,
    },
    InputAck(i32),
    QualityReport {
        frame_advantage: i16,
        ping: u128,
    },
}

fn convert<T: DeserializeOwned>(message: &impl Serialize) -> Option<T> {
    bincode::deserialize(&bincode::serialize(message).ok()?).ok()
}

#[derive(Default)]
struct State {
    inbox: Vec<(usize, ggrs::Message)>,
    synchronized: bool,
}

/// Addresses are player handles. Clones share one inbox.
#[derive(Clone, Default)]
pub(super) struct Adapter(Arc<Mutex<State>>);

impl Adapter {
    /// Call once the session runs. From here on all that ggrs sends is ignored.
    pub fn finish_handshake(&self, remotes: impl Iterator<Item = usize>) {
        self.state().synchronized = true;
        // bevy_ggrs slows its clock when it believes that it is ahead. The session levels clocks
        // itself, and far more gently, so ggrs is told that it never is.
        for handle in remotes {
            self.deliver(handle, Body::QualityReport { frame_advantage: i16::MIN, ping: 0 });
        }
    }

    /// Hands over a remote player's `inputs` from `frame` on. `previous` is the one before them.
    pub fn feed(
        &self,
        handle: usize,
        players: usize,
        frame: i32,
        previous: Input,
        inputs: impl Iterator<Item = Input>,
    ) {
        let mut base = previous;
        let mut deltas = Vec::new();
        for input in inputs {
            deltas.extend((size_of::<Input>() as u16).to_le_bytes());
            deltas.extend(
                bytemuck::bytes_of(&base)
                    .iter()
                    .zip(bytemuck::bytes_of(&input))
                    .map(|(a, b)| a ^ b),
            );
            base = input;
        }
        let (connected, bytes) =
            (vec![(false, ggrs::NULL_FRAME); players], bitfield_rle::encode(deltas));
        // Acknowledges everything: resending is the session's job.
        self.deliver(
            handle,
            Body::Input {
                connected,
                disconnect: false,
                start_frame: frame,
                ack_frame: i32::MAX,
                bytes,
            },
        );
    }

    fn deliver(&self, handle: usize, body: Body) {
        let message =
            convert::<ggrs::Message>(&(1u16, body)).expect("the mirror matches ggrs's message");
        self.state().inbox.push((handle, message));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<usize> for Adapter {
    fn send_to(&mut self, message: &ggrs::Message, handle: &usize) {
        let synchronized = self.state().synchronized;
        if !synchronized && let Some((_, Body::SyncRequest(random))) = convert::<Mirror>(message) {
            self.deliver(*handle, Body::SyncReply(random));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        std::mem::take(&mut self.state().inbox)
    }
}
