//! Matchmaking and rooms. A room keeps the match log and alone decides who holds a seat. It never
//! steps the game itself: when its referee needs that, it hands the caller a [`Job`].
//!
//! Nothing here has a socket or a clock. The caller passes in messages and `now`, a [`Duration`]
//! since any fixed start, and polls for what to send.
//!
//! [`Duration`]: std::time::Duration

mod allowance;
mod config;
mod fetch;
mod ledger;
mod lockstep;
mod matches;
mod matchmaker;
mod members;
mod people;
mod referee;
mod rollback;
mod room;
mod roster;

pub use config::RoomConfig;
pub use matchmaker::{Matchmaker, Pairing};
pub use members::{ConnId, Output};
pub use referee::Job;
pub use room::{Census, Room};
