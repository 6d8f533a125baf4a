//! Matchmaking and rooms. A room keeps the match log and alone decides who holds a seat. It runs no
//! physics: when its referee needs some, it hands the caller a [`Job`].
//!
//! Nothing here has a socket or a clock. The caller passes in messages and `now`, a [`Duration`]
//! since any fixed start, and polls for what to send.
//!
//! [`Duration`]: std::time::Duration

mod allowance;
mod config;
mod epochs;
mod fetch;
mod frames;
mod game;
mod ledger;
mod matchmaker;
mod members;
mod referee;
mod room;
mod roster;
mod table;

pub use config::RoomConfig;
pub use matchmaker::{Matchmaker, Pairing};
pub use members::{ConnId, Output};
pub use referee::Job;
pub use room::{Census, Room};
