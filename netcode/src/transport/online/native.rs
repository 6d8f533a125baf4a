//! Tasks and WebSockets outside the browser.

use std::sync::LazyLock;

use futures::{Sink, SinkExt, Stream, StreamExt, future};
use tokio::runtime::{Builder, Runtime};
use tokio_tungstenite::tungstenite::{Error, Message, Utf8Bytes, protocol::WebSocketConfig};

use super::websocket::Framing;

/// Well above a server's largest message, a chunk of the log with every seat as busy as can be.
const MAX_MESSAGE: usize = 8 << 20;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime =
        Builder::new_multi_thread().worker_threads(1).thread_name("network").enable_all().build();
    runtime.expect("the system can start a thread")
});

pub(super) fn spawn(task: impl Future<Output = ()> + Send + 'static) {
    RUNTIME.spawn(task);
}

pub(super) async fn connect(
    url: String,
    framing: Framing,
) -> Result<(impl Sink<Vec<u8>, Error = Error>, impl Stream<Item = Vec<u8>>), String> {
    let config =
        WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(MAX_MESSAGE));
    let connected = tokio_tungstenite::connect_async_with_config(url, Some(config), true).await;
    let (socket, _) = connected.map_err(|error| match error {
        Error::Io(error) => error.to_string(),
        Error::Http(response) => format!("it answered {}", response.status()),
        error => error.to_string(),
    })?;
    let (sink, stream) = socket.split();
    let frame = move |bytes: Vec<u8>| match framing {
        Framing::Binary => Ok(Message::Binary(bytes.into())),
        Framing::Text => Utf8Bytes::try_from(bytes).map(Message::Text).map_err(Error::from),
    };
    let payload = |message: Result<Message, Error>| {
        message
            .ok()
            .filter(|message| message.is_binary() || message.is_text())
            .map(|m| m.into_data().into())
    };
    let stream = stream.take_while(|message| future::ready(message.is_ok()));
    Ok((
        sink.with(move |bytes| future::ready(frame(bytes))),
        stream.filter_map(move |m| future::ready(payload(m))),
    ))
}
