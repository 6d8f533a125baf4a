//! The deterministic world: arenas, rules, bots, snapshots and the hash.

mod view;

pub use view::*;
