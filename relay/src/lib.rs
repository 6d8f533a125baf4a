//! Matchmaking and rooms. A room keeps the match log and alone decides who holds a seat; it runs no
//! physics.
//!
//! Nothing here has a socket or a clock. The caller passes in messages and `now`, a [`Duration`]
//! since any fixed start, and polls for what to send.
//!
//! [`Duration`]: std::time::Duration

mod allowance;
mod config;
mod epochs;
mod frames;
mod game;
mod ledger;
mod matchmaker;
mod members;
mod referee;
mod room;
mod roster;
mod table;
mod timing;

pub use config::RoomConfig;
pub use matchmaker::Matchmaker;
pub use members::{ConnId, Output};
pub use room::{Census, Room};
