//! Which screen is up, and which page lies in front of it.
//!
//! Any feature may read or change these: joining a room leads to [`Screen::Room`], and the controls
//! rest while an [`Overlay`] is open. `screens` draws whatever they say.

use bevy::prelude::*;

/// Where the player is.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    /// The menu.
    #[default]
    Title,
    /// Typing a room's code.
    Join,
    /// Setting up a match against bots.
    Practice,
    /// The list of replays.
    Replays,
    /// Watching one.
    Viewer,
    /// In a session, whose stage decides the rest.
    Room,
}

/// A page in front of the [`Screen`], which goes on behind it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    /// None is open.
    #[default]
    None,
    /// What Escape opens in a match.
    Menu,
    /// The settings.
    Settings,
    /// The key bindings.
    Keys,
    /// How to play.
    Help,
    /// All of the net graph, for a window that is too small to have it beside the match.
    Network,
    /// The host's list of spectators, and of those who were removed.
    Guests,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Screen>().init_resource::<Overlay>();
}
