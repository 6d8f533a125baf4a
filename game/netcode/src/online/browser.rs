//! Tasks and WebSockets in the browser.

use futures::{Sink, SinkExt, Stream, StreamExt, future};
pub(super) use wasm_bindgen_futures::spawn_local as spawn;
use ws_stream_wasm::{WsErr, WsMessage, WsMeta};

use super::websocket::Framing;

pub(super) async fn connect(
    url: String,
    framing: Framing,
) -> Result<(impl Sink<Vec<u8>, Error = WsErr>, impl Stream<Item = Vec<u8>>), String> {
    // Browsers keep the cause from pages.
    let (_, socket) = WsMeta::connect(url, None).await.map_err(|_| "the connection failed")?;
    let (sink, stream) = socket.split();
    let frame = move |bytes: Vec<u8>| match framing {
        Framing::Binary => WsMessage::Binary(bytes),
        Framing::Text => WsMessage::Text(String::from_utf8_lossy(&bytes).into()),
    };
    Ok((sink.with(move |bytes| future::ok(frame(bytes))), stream.map(Vec::from)))
}
