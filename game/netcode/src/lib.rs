//! The client side of both netcode modes.
//!
//! [`Client`] is the whole of it, as a state machine without sockets or a clock. [`Connection`]
//! gives one real time and a [`Transport`]; the window, the browser and the bot all use that.

mod client;
mod connection;
mod emulator;
mod failure;
mod game;
mod lockstep;
mod notice;
mod online;
mod playback;
mod presenter;
mod report;
mod request;
pub mod rollback;
mod stepper;
mod timeline;
mod uplink;

pub use client::{Client, Stage};
pub use connection::{Connection, Transport};
pub use emulator::{Emulator, NetProfile};
pub use failure::Failure;
pub use notice::Notice;
pub use online::{ServerUrl, clean_signal};
pub use report::{Path, PeerStats, Report, Stats};
pub use request::Request;
pub use stepper::Fault;
pub use timeline::Record;
pub use uplink::{Incoming, Outgoing};
