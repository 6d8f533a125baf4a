//! The socket that ggrs sees. It plays a perfect peer for each remote seat: it answers the handshake
//! at once, and hands over checked inputs in order, in ggrs's own message format.
//!
//! `ggrs::Message` has private fields but is serde, so messages are built from a mirror of it.
//! That is why ggrs is pinned, and why the tests below pass the mirror through it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggrs::NonBlockingSocket;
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
}

fn convert<T: DeserializeOwned>(message: &impl Serialize) -> Option<T> {
    bincode::deserialize(&bincode::serialize(message).ok()?).ok()
}

#[derive(Default)]
struct Inbox {
    inbox: Vec<(usize, ggrs::Message)>,
    synchronized: bool,
}

/// Addresses are player handles. Clones share one inbox.
#[derive(Clone, Default)]
pub(super) struct Adapter(Arc<Mutex<Inbox>>);

impl Adapter {
    /// Call once the session runs. From here on all that ggrs sends is ignored.
    pub fn finish_handshake(&self) {
        self.state().synchronized = true;
    }

    /// Hands over a remote player's `inputs` from `frame` on. `previous` is the one before them.
    pub fn feed<I: Serialize>(
        &self,
        handle: usize,
        players: usize,
        frame: i32,
        previous: Option<I>,
        inputs: impl Iterator<Item = I>,
    ) {
        // ggrs writes each input as its length, and its bytes XORed with those of the one before.
        let bytes_of = |input: I| bincode::serialize(&input).expect("an input is plain data");
        let mut base = previous.map(bytes_of).unwrap_or_default();
        let mut deltas = Vec::new();
        for bytes in inputs.map(bytes_of) {
            deltas.extend((bytes.len() as u16).to_le_bytes());
            base.resize(bytes.len(), 0);
            deltas.extend(base.iter().zip(&bytes).map(|(before, byte)| before ^ byte));
            base = bytes;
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

    fn state(&self) -> MutexGuard<'_, Inbox> {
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

#[cfg(test)]
mod tests {
    use ggrs::{GgrsRequest, InputStatus, PlayerType, SessionBuilder, SessionState};

    use super::*;

    struct Config;

    impl ggrs::Config for Config {
        /// Its length varies.
        type Input = Option<(u8, i64)>;
        type InputPredictor = ggrs::PredictDefault;
        type State = ();
        type Address = usize;
    }

    #[test]
    fn ggrs_reads_the_mirror_as_the_inputs_that_were_fed() {
        let adapter = Adapter::default();
        let players = SessionBuilder::<Config>::new().add_player(PlayerType::Local, 0).unwrap();
        let players = players.add_player(PlayerType::Remote(1), 1).unwrap();
        let mut session = players.start_p2p_session(adapter.clone()).unwrap();
        (0..10).for_each(|_| session.poll_remote_clients());
        assert_eq!(session.current_state(), SessionState::Running);
        adapter.finish_handshake();

        let fed = [Some((1, -1)), None, Some((255, 7)), Some((0, i64::MAX)), None, None];
        adapter.feed(1, 2, 0, None, fed[..3].iter().copied());
        adapter.feed(1, 2, 3, Some(fed[2]), fed[3..].iter().copied());
        for expected in fed {
            session.add_local_input(0, None).unwrap();
            let requests = session.advance_frame().unwrap();
            let Some(GgrsRequest::AdvanceFrame { inputs }) = requests.last() else { panic!() };
            assert_eq!(inputs[1], (expected, InputStatus::Confirmed));
        }
    }
}
