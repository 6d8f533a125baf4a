//! Counts the bytes that go into each WebSocket message. tungstenite limits a message's content,
//! but would read a message of endless empty fragments for ever, without yielding.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, ReadBuf};

/// A reader that fails with [`io::ErrorKind::QuotaExceeded`] once it has `read` over its `limit`.
pub struct Meter<R> {
    pub reader: R,
    pub limit: usize,
    pub read: usize,
}

impl<R: AsyncRead + Unpin> AsyncRead for Meter<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.read > self.limit {
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.reader).poll_read(cx, buffer))?;
        self.read += buffer.filled().len() - before;
        Poll::Ready(Ok(()))
    }
}
