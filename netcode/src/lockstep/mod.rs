//! Lockstep: a client simulates only what the room has logged, and so never has to go back.
//!
//! Read in this order:
//!
//! 1. [`input_clock`] sends the player's input to the room.
//! 2. The room closes a frame, and sends it to everyone. That is `lockstep.rs` in `kickback-relay`.
//! 3. [`follow`] adds the frame to the log, and simulates it when [`jitter_buffer`] says so.
//!
//! Spectators and players who catch up do step 3 alone, in either mode.

mod follow;
mod input_clock;
mod jitter_buffer;

pub(crate) use input_clock::InputClock;
pub(crate) use jitter_buffer::{JitterBuffer, in_ticks};
