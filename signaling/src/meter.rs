//! Counts the bytes that go into each WebSocket message. tungstenite limits a message's content,
//! but would read a message of endless empty fragments for ever, without yielding.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// What the frames of a message may add to it.
const FRAMING_BYTES: usize = 4096;

/// The count of one [`Metered`] stream. Clones share it, because axum never gives a stream back.
#[derive(Clone, Default)]
pub struct Meter(Arc<Count>);

#[derive(Default)]
struct Count {
    bytes: AtomicUsize,
    /// Not set while the connection still speaks HTTP.
    limit: OnceLock<usize>,
}

impl Meter {
    /// From now on, reading fails with [`io::ErrorKind::QuotaExceeded`] once more has come since
    /// the last [`take`](Meter::take) than a message of `message_bytes` needs.
    pub fn start(&self, message_bytes: usize) {
        self.take();
        _ = self.0.limit.set(message_bytes + FRAMING_BYTES);
    }

    /// The bytes read since the last call. Call it after each message.
    pub fn take(&self) -> usize {
        self.0.bytes.swap(0, Relaxed)
    }

    fn is_over(&self) -> bool {
        self.0.limit.get().is_some_and(|&limit| self.0.bytes.load(Relaxed) > limit)
    }
}

/// A stream whose reads are counted.
pub struct Metered<S> {
    /// The stream itself. What is read straight from it does not count.
    pub stream: S,
    /// Its count.
    pub meter: Meter,
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.meter.is_over() {
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        self.meter.0.bytes.fetch_add(buffer.filled().len() - before, Relaxed);
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
