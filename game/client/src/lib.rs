//! The game: screens, input, camera, rendering and sound.
//!
//! An app needs [`engine::plugins`], a [`platform::Launch`], a [`platform::Platform`] and [`plugin`].
//!
//! The modules form layers, and each imports only from the rows below its own. Screens read state,
//! and nothing reads screens: a feature that has something to show says so in [`place`] or
//! [`toasts`]. This file only puts the layers together.
//!
//! | Modules | Job |
//! |---|---|
//! | [`screens`], `show`, `native`, `web` | What the player sees, and starting on each system |
//! | [`controls`], [`replay`] | Playing, recording and watching a match |
//! | [`session`] | Being in a room |
//! | [`settings`] | What is kept between runs |
//! | [`names`], [`toasts`] | Words for the player |
//! | [`theme`] | Widgets |
//! | [`sound`] | From a view to sound |
//! | [`scene`] | From a view to a picture |
//! | [`engine`], [`place`], [`platform`], [`schedule`] | What the rest stands on |

pub mod controls;
pub mod engine;
pub mod names;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
pub mod place;
pub mod platform;
pub mod replay;
pub mod scene;
pub mod schedule;
pub mod screens;
pub mod session;
pub mod settings;
mod show;
pub mod sound;
pub mod theme;
pub mod toasts;
#[cfg(target_arch = "wasm32")]
mod web;

use bevy::prelude::*;

/// Plays the game. On a desktop it returns when the window is closed, and in a browser at once.
pub fn run() -> AppExit {
    cfg_select! {
        target_arch = "wasm32" => web::run(plugin),
        _ => native::run(plugin),
    }
}

/// The whole game.
pub fn plugin(app: &mut App) {
    use schedule::UpdateSystems::{Describe, Listen, Mount, Play, Show};
    app.configure_sets(Update, (Listen, Play, Show, Describe, Mount).chain().before(scene::Draw));
    app.add_plugins((place::plugin, toasts::plugin));
    app.add_plugins((scene::plugin, sound::plugin, theme::plugin, settings::plugin));
    app.add_plugins((
        session::plugin,
        controls::plugin,
        replay::plugin,
        show::plugin,
        screens::plugin,
    ));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(native::closing::plugin);
}
