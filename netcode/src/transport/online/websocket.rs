//! A WebSocket that is used without waiting. A task owns the real one.

use std::{pin::pin, time::Duration};

use futures::{
    StreamExt,
    channel::mpsc::{self, UnboundedReceiver, UnboundedSender},
    future::{self, AbortHandle, AbortRegistration, Abortable, Either},
};
use futures_timer::Delay;

use super::platform;

/// How long to wait for the other end to close too.
const CLOSE_WAIT: Duration = Duration::from_secs(1);

/// The kind of message to send.
#[derive(Clone, Copy)]
pub(super) enum Framing {
    Binary,
    Text,
}

/// Dropping it closes the socket, after what was sent. If it has not opened yet, nothing is sent.
pub(super) struct WebSocket {
    outgoing: UnboundedSender<Vec<u8>>,
    incoming: UnboundedReceiver<Result<Vec<u8>, String>>,
    /// Its receiver goes when the task ends.
    running: UnboundedSender<()>,
    opening: AbortHandle,
}

impl WebSocket {
    pub fn open(url: String, framing: Framing) -> WebSocket {
        let (outgoing, to_send) = mpsc::unbounded();
        let (received, incoming) = mpsc::unbounded();
        let (running, alive) = mpsc::unbounded();
        let (opening, abort) = AbortHandle::new_pair();
        platform::spawn(async move {
            let cause = carry(url, framing, abort, to_send, &received).await.err();
            let _ = received
                .unbounded_send(Err(cause.unwrap_or_else(|| "the connection closed".into())));
            drop(alive);
        });
        WebSocket { outgoing, incoming, running, opening }
    }

    pub fn send(&self, message: Vec<u8>) {
        // If the task has ended, `receive` says why.
        let _ = self.outgoing.unbounded_send(message);
    }

    pub fn close(&self) {
        self.outgoing.close_channel();
        // Through an outage the system goes on trying for minutes, and would then send a stale request.
        self.opening.abort();
    }

    pub fn is_done(&self) -> bool {
        self.running.is_closed()
    }

    /// The next message, or at last why there are no more.
    pub fn receive(&mut self) -> Option<Result<Vec<u8>, String>> {
        self.incoming.try_recv().ok()
    }
}

impl Drop for WebSocket {
    fn drop(&mut self) {
        self.close();
    }
}

async fn carry(
    url: String,
    framing: Framing,
    abort: AbortRegistration,
    to_send: UnboundedReceiver<Vec<u8>>,
    received: &UnboundedSender<Result<Vec<u8>, String>>,
) -> Result<(), String> {
    let Ok(opened) = Abortable::new(platform::connect(url, framing), abort).await else {
        return Ok(());
    };
    let (sink, stream) = opened?;
    let read = stream.for_each(|message| {
        let _ = received.unbounded_send(Ok(message));
        future::ready(())
    });
    let write = to_send.map(Ok).forward(sink);
    if let Either::Right((_, read)) = future::select(pin!(read), pin!(write)).await {
        // A refusal may still be unread when a write fails, and closing with unread data would
        // reset the connection before the server has read ours.
        future::select(read, Delay::new(CLOSE_WAIT)).await;
    }
    Ok(())
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::net::TcpListener;

    use tokio_tungstenite::tungstenite;

    use super::*;

    #[test]
    fn a_socket_that_is_dropped_before_it_opens_sends_nothing() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap());
        let socket = WebSocket::open(url, Framing::Binary);
        socket.send(b"a token".to_vec());
        let (stream, _) = listener.accept().unwrap();
        drop(socket);
        // The answer to its handshake comes only now, as after an outage.
        let message = tungstenite::accept(stream).ok().and_then(|mut late| late.read().ok());
        assert_eq!(message, None);
    }
}
