//! Tasks and WebSockets in the browser.

use futures::{Sink, SinkExt, Stream, StreamExt, future};
use matchbox_socket::RtcIceServerConfig;
pub(super) use wasm_bindgen_futures::spawn_local as spawn;
use wasm_bindgen_futures::{
    js_sys::{Array, Function, JSON, Reflect, global},
    wasm_bindgen::{JsCast, JsValue},
};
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

/// Whether the browser makes a link with these ICE servers. matchbox panics if it does not: where
/// WebRTC is switched off, for one, or a server's URL is refused.
pub(super) fn can_link(ice: &RtcIceServerConfig) -> bool {
    let server = serde_json::json!({
        "urls": ice.urls,
        "username": ice.username.as_deref().unwrap_or_default(),
        "credential": ice.credential.as_deref().unwrap_or_default(),
    });
    let servers = Vec::from_iter((!ice.urls.is_empty()).then_some(server));
    let config = serde_json::json!({ "iceServers": servers }).to_string();
    let function = |owner: &JsValue, name: &str| -> Result<Function, JsValue> {
        Reflect::get(owner, &name.into()).map(JsCast::unchecked_into)
    };
    let make_one = || {
        let class = function(&global(), "RTCPeerConnection")?;
        let link = Reflect::construct(&class, &Array::of1(&JSON::parse(&config)?))?;
        function(&link, "close")?.call0(&link)
    };
    make_one().is_ok()
}
