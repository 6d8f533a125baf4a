//! Tests that a game gets for a few lines each. None needs a socket or waits for a clock.
//!
//! - [`synctest`] rolls back on every tick, and names the field that comes out differently.
//! - [`chaos`] plays seeded matches full of joins, outages and liars, and checks that all agree.
//! - [`Lab`] is the room and clients under that, for a test of your own.

mod chaos;
mod corruption;
mod difference;
mod lab;
mod peer;
mod random;
mod rehearsal;
pub mod synctest;

pub use chaos::{Chaos, ChaosInputs, Ending, chaos};
pub(crate) use corruption::PlantedDesync;
pub use corruption::{Corruption, plant};
pub use lab::Lab;
pub use peer::{Peer, Pilot, Tamper};
pub use random::RandomInputs;
pub use rehearsal::Rehearsal;
