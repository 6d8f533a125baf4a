//! One client's WebSocket to the relay: whole messages in and out, within the limits on size, rate,
//! silence and send queue. It is polled by whichever task owns it, so a frame crosses no channel.

use std::{
    collections::VecDeque,
    future::poll_fn,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use futures::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use kickback_protocol::{
    ClientMessage, Codec, DecodeError, Game, MatchmakingRequest, Message, Refusal, Refused,
    ServerMessage,
};
use kickback_signaling::{Metered, Pace, SILENT_KEEP_ALIVES, fault};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message as Frame,
        protocol::{Role, WebSocketConfig},
    },
};

use crate::{admission::Pass, server::Shared};

/// tungstenite zeroes its read buffer on every read, so its default 128 KiB triples the CPU cost.
const BUFFER_BYTES: usize = 1024;
/// A client's requests wait while this much waits for it, so it cannot order up a long queue.
const BACKLOG_BYTES: usize = 16 * 1024;
/// How long a connection past a limit may take to show a token, which lets it in all the same.
const TOKEN_WAIT: Duration = Duration::from_secs(2);

/// Why a socket is finished: the refusal to send, or none if the client has gone or is done.
pub type End = Option<Refused>;

pub struct Socket<G: Game> {
    stream: WebSocketStream<Metered<TcpStream>>,
    pub codec: Codec,
    queue: VecDeque<Frame>,
    queued_bytes: usize,
    /// The largest message since the queue was empty. One chunk of log may exceed the whole limit.
    largest_queued: usize,
    unflushed: bool,
    /// The kernel took less than the last flush offered.
    blocked: bool,
    silent_intervals: u8,
    pace: Pace,
    pub pass: Arc<Pass>,
    shared: Arc<Shared<G>>,
}

impl<G: Game> Socket<G> {
    /// Takes the TCP stream back from hyper, whose buffers would otherwise live as long as it.
    pub async fn new(
        io: Upgraded,
        codec: Codec,
        pass: Arc<Pass>,
        shared: Arc<Shared<G>>,
    ) -> Socket<G> {
        let parts =
            io.downcast::<TokioIo<Metered<TcpStream>>>().expect("the listener makes only these");
        let largest = shared.limits.max_message_bytes;
        let config = WebSocketConfig::default()
            .read_buffer_size(BUFFER_BYTES)
            .write_buffer_size(BUFFER_BYTES)
            .max_message_size(Some(largest))
            .max_frame_size(Some(largest));
        let io = parts.io.into_inner();
        io.meter.start(largest);
        let early = parts.read_buf.to_vec();
        Socket {
            stream: WebSocketStream::from_partially_read(io, early, Role::Server, Some(config))
                .await,
            codec,
            queue: VecDeque::new(),
            queued_bytes: 0,
            largest_queued: 0,
            unflushed: false,
            blocked: false,
            silent_intervals: 0,
            pace: Pace::new(shared.limits.max_messages_per_second),
            pass,
            shared,
        }
    }

    /// The message that opens every connection. One that is past a limit must have a token in it.
    pub async fn request(&mut self) -> Result<MatchmakingRequest<G>, End> {
        let (handshake, barred) = (self.shared.limits.handshake, self.pass.refusal);
        let wait = if barred.is_some() { handshake.min(TOKEN_WAIT) } else { handshake };
        let request = match timeout(wait, self.receive()).await {
            Ok(Ok(ClientMessage::MatchmakingRequest(request))) => Ok(request),
            Ok(Ok(_)) => Err(because(Refusal::Violation, "the first must be a MatchmakingRequest")),
            Ok(Err(end)) => Err(end),
            Err(_) => Err(Some(Refusal::Timeout.into())),
        };
        match barred {
            Some(refusal) if !request.as_ref().is_ok_and(|request| request.token.is_some()) => {
                Err(Some(refusal.into()))
            }
            _ => request,
        }
    }

    /// Sends what is queued, and waits for a message. Safe to cancel.
    pub async fn receive(&mut self) -> Result<ClientMessage<G>, End> {
        loop {
            let next = poll_fn(|cx| self.flush(cx).map(|()| self.poll_receive(cx))?);
            if let Some(message) = next.await? {
                return Ok(message);
            }
        }
    }

    /// The next message, or none for a control frame. Pending while the client is not reading.
    pub fn poll_receive(
        &mut self,
        cx: &mut Context,
    ) -> Poll<Result<Option<ClientMessage<G>>, End>> {
        if self.blocked {
            return Poll::Pending;
        }
        let next = ready!(self.stream.poll_next_unpin(cx));
        let frame = next.ok_or(None)?.map_err(|error| self.end_after(&error))?;
        self.silent_intervals = 0;
        // Up to a buffer of what was read belongs to the messages after this one.
        let on_wire = self.stream.get_ref().meter.take().saturating_sub(BUFFER_BYTES);
        Poll::Ready(match frame {
            _ if !self.pace.allows(on_wire.max(frame.len())) => Err(Some(Refusal::TooFast.into())),
            Frame::Binary(bytes) => ClientMessage::decode(&bytes, self.codec)
                .map(Some)
                .map_err(|error| self.unreadable(error)),
            Frame::Text(_) => Err(because(Refusal::Malformed, "messages are binary, not text")),
            Frame::Ping(_) => {
                // tungstenite has queued the answer, and only a flush finds out if it is not read.
                self.unflushed = true;
                Ok(None)
            }
            _ => Ok(None),
        })
    }

    /// Whether to [`flush`](Socket::flush) before taking another message from this client.
    pub fn has_backlog(&self) -> bool {
        self.queued_bytes > BACKLOG_BYTES
    }

    /// Queues a message for the next [`flush`](Socket::flush).
    pub fn send(&mut self, message: impl Into<ServerMessage<G>>) {
        self.send_encoded(message.into().encode(self.codec).into());
    }

    /// The same for a message that is already in this socket's codec.
    pub fn send_encoded(&mut self, bytes: Bytes) {
        self.push(Frame::Binary(bytes));
    }

    /// Writes as much as the kernel takes. If that is not all, `cx` is woken when it takes more.
    pub fn flush(&mut self, cx: &mut Context) -> Result<(), End> {
        if self.unflushed {
            self.blocked = self.poll_flush(cx).map_err(|_| None)?.is_pending();
            self.unflushed = self.blocked;
        }
        let over =
            self.queued_bytes > self.shared.limits.max_send_queue_bytes + self.largest_queued;
        if over { Err(Some(Refusal::TooSlow.into())) } else { Ok(()) }
    }

    /// Call once an interval. The ping holds proxies open, and even a hidden tab answers it.
    pub fn keep_alive(&mut self) -> Result<(), End> {
        self.silent_intervals += 1;
        if self.silent_intervals < SILENT_KEEP_ALIVES {
            self.push(Frame::Ping(Bytes::new()));
            Ok(())
        } else if self.blocked {
            Err(Some(Refusal::TooSlow.into()))
        } else {
            Err(because(Refusal::Timeout, "it answered no ping"))
        }
    }

    /// Sends what is queued and the refusal, and closes, on a task of its own.
    pub fn close(mut self, end: End) {
        if let Some(refused) = end {
            self.shared.metrics.refused(self.pass.address, refused.reason);
            if refused.reason == Refusal::TooSlow {
                (self.queue, self.queued_bytes) = (VecDeque::new(), 0);
            }
            self.send(refused);
        }
        let shared = self.shared.clone();
        shared.tasks.spawn(timeout(shared.limits.handshake, self.farewell()));
    }

    async fn farewell(mut self) -> Result<(), Error> {
        self.push(Frame::Close(None));
        poll_fn(|cx| self.poll_flush(cx)).await?;
        let mut stream = self.stream.into_inner().stream;
        stream.shutdown().await?;
        // Closing with unread input resets the connection, which can destroy the refusal.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
        Ok(())
    }

    fn push(&mut self, frame: Frame) {
        let before = if self.queue.is_empty() { 0 } else { self.largest_queued };
        self.largest_queued = before.max(frame.len());
        self.queued_bytes += weight(&frame);
        self.queue.push_back(frame);
        self.unflushed = true;
    }

    fn poll_flush(&mut self, cx: &mut Context) -> Poll<Result<(), Error>> {
        loop {
            ready!(self.stream.poll_ready_unpin(cx))?;
            let Some(frame) = self.queue.pop_front() else { break };
            self.queued_bytes -= weight(&frame);
            self.stream.start_send_unpin(frame)?;
        }
        self.stream.poll_flush_unpin(cx)
    }

    fn unreadable(&self, error: DecodeError) -> End {
        match error {
            // The compact codec follows the types, so another release writes its request otherwise.
            DecodeError::Body { message: "MatchmakingRequest", .. }
                if self.codec == Codec::Compact =>
            {
                Some(Refusal::WrongVersion.into())
            }
            error => because(Refusal::Malformed, error),
        }
    }

    fn end_after(&self, error: &Error) -> End {
        let largest = self.shared.limits.max_message_bytes;
        match fault(error)? {
            Refusal::TooLarge => because(Refusal::TooLarge, format!("over {largest} bytes")),
            refusal => because(refusal, error),
        }
    }
}

/// The memory that a frame holds while it is queued.
fn weight(frame: &Frame) -> usize {
    frame.len() + size_of::<Frame>()
}

pub fn because(reason: Refusal, detail: impl std::fmt::Display) -> End {
    Some(Refused::because(reason, detail))
}
