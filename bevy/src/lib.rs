//! Kickback's netcode for a game that lives in Bevy's entities, with bevy_ggrs taking the snapshots.
//!
//! A game describes itself with [`BevyGame`]. That makes [`WorldGame`] a
//! [`Game`](kickback_netcode::Game) like any other, which a server, SyncTest and the lab all run in a
//! headless `World`. In a window, [`KickbackPlugin`] and a [`Session`] run the same rules in the main
//! `World`, beside what is drawn. `docs/bevy.md` shows how, and `examples/outposts` is a whole game.
//!
//! # Reading the source
//!
//! | File | What it shows |
//! |---|---|
//! | `game.rs` | What a game says about itself |
//! | `world_game.rs` | The library's save, load and step, as bevy_ggrs's three schedules |
//! | `schedules.rs` | Setting those up, and putting a `World` back to before a match |
//! | `snapshots.rs` | Making bevy_ggrs keep as much of the past as the library can still ask for |
//! | `hash.rs` | One hash on every platform, with names for SyncTest |
//! | `slot.rs` | How the library reaches a `World` that Bevy owns |
//! | `session.rs`, `plugin.rs` | A client in an `App` |

mod game;
mod hash;
mod plugin;
mod schedules;
mod session;
mod slot;
mod snapshots;
mod world_game;

pub use bevy_ggrs;
pub use game::{BevyGame, SeatInputs};
pub use hash::HashApp;
pub use kickback_netcode as netcode;
pub use plugin::{KickbackPlugin, SessionEvent};
pub use session::Session;
pub use snapshots::Snapshot;
pub use world_game::WorldGame;
