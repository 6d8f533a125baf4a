//! Rollback. ggrs predicts the other peers and asks for saves, loads and steps; bevy_ggrs runs those
//! requests on the world. Everything that touches the network is ours, so ggrs never sees a stranger's
//! bytes, a handshake, a timeout or a disconnect.

mod adapter;
mod engine;
mod link;
mod remote;
mod session;
mod snapshots;
mod synctest;

pub(crate) use link::Links;
pub(crate) use session::{Session, Stopped};
pub use synctest::{Mismatch, Rehearsal, SyncTest};
