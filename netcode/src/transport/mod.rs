//! How a client's bytes travel.
//!
//! A [`Client`] has no socket. It hands out [`Outgoing`] items and takes [`Incoming`] ones, and a
//! [`Transport`] carries them: `Online` over WebSockets and WebRTC, or a [`LocalRoom`] inside this
//! process. Either way they pass the client's own [`Emulator`], which can add lag and loss.

mod connection;
mod emulator;
mod local;
#[cfg(feature = "online")]
mod online;
mod uplink;

use std::time::Duration;

pub use connection::Connection;
pub use emulator::{Emulator, NetProfile};
use kickback_protocol::{Game, RoomCode, Seat};
pub use local::{LocalRoom, Offline, Port};
#[cfg(feature = "online")]
pub use online::{Online, ServerUrl, clean_signal};
pub(crate) use uplink::Uplink;

use crate::Client;

/// Carries a client's traffic.
pub trait Transport<G: Game>: Send + 'static {
    /// Delivers what has arrived, updates the client, and sends what it has.
    fn exchange(&mut self, client: &mut Client<G>, now: Duration);

    /// Whether all that was sent has left this process.
    fn is_flushed(&self) -> bool {
        true
    }
}

/// What a [`Client`] asks its transport to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Outgoing {
    /// Drop the socket, and open one to this room or to quick match, with the compact codec.
    /// Messages may follow at once; nothing more may come from the old socket.
    Connect(Option<RoomCode>),
    /// Send on the socket.
    Message(Vec<u8>),
    /// Close the socket, after what was sent before.
    Close,
    /// Send on the direct link to this seat.
    Datagram(Seat, Vec<u8>),
}

/// What a transport tells its [`Client`].
#[derive(Clone, Debug, PartialEq)]
pub enum Incoming {
    /// A message on the socket.
    Message(Vec<u8>),
    /// The socket closed or never opened, with a sentence that says why.
    Closed(String),
    /// A packet on the direct link from this seat.
    Datagram(Seat, Vec<u8>),
}
