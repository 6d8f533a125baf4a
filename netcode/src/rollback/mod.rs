//! Rollback: a peer predicts the inputs that have not come, and simulates again when it was wrong.
//!
//! Read in this order:
//!
//! 1. [`session`] runs the clock, makes this peer's inputs, and confirms ticks.
//! 2. [`link`] carries its packets, directly or through the room, and [`remote`] takes the others'.
//! 3. [`engine`] gives ggrs the inputs, through [`adapter`], and gets saves, loads and steps back.
//! 4. [`snapshots`] carries those out on the game.
//! 5. [`epochs`] ends a session and starts the next, whenever a player comes or goes.
//!
//! Everything that touches the network is ours, so ggrs never sees a stranger's bytes, a handshake,
//! a timeout or a disconnect. The room's side is `rollback/` in `kickback-relay`.

mod adapter;
mod engine;
mod epochs;
mod link;
mod remote;
mod session;
mod snapshots;

pub(crate) use engine::{Engine, GgrsConfig};
pub(crate) use link::Links;
pub(crate) use session::{PeerSession, Stopped};
pub(crate) use snapshots::Snapshots;
