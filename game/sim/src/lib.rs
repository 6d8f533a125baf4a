//! The deterministic world: arenas, rules, bots, snapshots and the hash.
//!
//! A [`World`] is built from settings and changes only in [`World::step`]. A snapshot is a clone.
//! `docs/determinism.md` has the rules that code in this crate must keep.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod aliases;
mod arena;
mod blend;
mod brain;
mod dice;
mod difference;
mod fault;
mod input;
mod physics;
mod player;
mod rules;
mod scorekeeper;
mod settings;
mod team;
mod tuning;
mod view;
mod world;

pub use aliases::*;
pub use blend::Offset;
pub use brain::Brain;
pub use difference::Difference;
pub use fault::Fault;
pub use input::{Buttons, Input};
use kickback_protocol::Hex64;
pub use rules::{FRAME, MAX_TICK, TICK, TICKS_PER_SECOND};
pub use settings::{Arena, BotLevel, MatchOptions, Settings};
pub use team::{SEAT_COUNT, SEATS, Team};
pub use view::*;
pub use world::World;

/// Identifies the rules, the arenas, the physics engine and the wire format. Builds with equal fingerprints agree.
pub const FINGERPRINT: Hex64 =
    Hex64(u64::from_le_bytes(*include_bytes!(concat!(env!("OUT_DIR"), "/fingerprint"))));
