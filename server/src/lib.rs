//! A server for any [`Game`](kickback_protocol::Game): the relay, signaling, STUN and the web page
//! behind one port. The rules of a room are in `kickback_relay`; this crate owns the sockets, the
//! clock and the limits.
//!
//! A game's server program calls [`main`]. [`Embedded`] is one inside another program.

mod admission;
mod config;
mod connections;
mod directory;
mod embedded;
mod ice_server;
mod limits;
mod logs;
mod metrics;
mod page;
mod program;
mod quick;
mod referee;
mod room_task;
mod routes;
mod server;
mod socket;

pub use config::{Config, LogFormat, Service};
pub use embedded::Embedded;
pub use limits::Limits;
pub use logs::Logs;
pub use program::main;
pub use server::{Server, Shutdown};
