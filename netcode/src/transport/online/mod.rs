//! The real network: a WebSocket to the room, and WebRTC links to peers.

mod address;
mod mesh;
mod pair;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod platform;
mod signal;
mod websocket;

use std::time::Duration;

pub use address::ServerUrl;
pub use signal::clean_signal;

use self::{
    mesh::Mesh,
    websocket::{Framing, WebSocket},
};
use super::{Incoming, Outgoing, Transport};
use crate::Client;
use kickback_protocol::Game;

/// The transport to a real server.
pub struct Online {
    server: ServerUrl,
    socket: Option<WebSocket>,
    mesh: Option<Mesh>,
}

impl Online {
    /// It connects when its client first asks.
    pub fn new(server: ServerUrl) -> Online {
        Online { server, socket: None, mesh: None }
    }
}

impl<G: Game> Transport<G> for Online {
    fn exchange(&mut self, client: &mut Client<G>, now: Duration) {
        while let Some(received) = self.socket.as_mut().and_then(WebSocket::receive) {
            let closed = |cause| {
                Incoming::Closed(format!("Cannot reach the server at {}: {cause}.", self.server))
            };
            client.deliver(received.map_or_else(closed, Incoming::Message), now);
        }
        match (client.rendezvous(), client.code()) {
            (Some(rendezvous), Some(code)) => {
                self.mesh
                    .get_or_insert_with(|| Mesh::new(&self.server, code, rendezvous))
                    .update(client, now);
            }
            _ => self.mesh = None,
        }
        client.update(now);
        while let Some(item) = client.poll(now) {
            match (item, &mut self.socket, &self.mesh) {
                (Outgoing::Connect(room), ..) => {
                    self.socket =
                        Some(WebSocket::open(self.server.socket(room.as_ref()), Framing::Binary));
                }
                (Outgoing::Message(bytes), Some(socket), _) => socket.send(bytes),
                (Outgoing::Close, Some(socket), _) => socket.close(),
                (Outgoing::Datagram(seat, packet), _, Some(mesh)) => mesh.send(seat, packet),
                _ => {}
            }
        }
    }

    fn is_flushed(&self) -> bool {
        self.socket.as_ref().is_none_or(WebSocket::is_done)
    }
}
