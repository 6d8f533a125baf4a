//! The order in which the features run on each frame. A feature names the set that it runs in, and
//! so needs to know nothing of those that run before or after it.

use bevy::prelude::*;

/// The order of a frame's `Update`. The scene is drawn after all of these.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UpdateSystems {
    /// Learns what the player did to the menus, and what the room said.
    Listen,
    /// Turns what the player did into the match's input.
    Play,
    /// Picks the view to draw.
    Show,
    /// The screens describe themselves.
    Describe,
    /// Their description becomes entities.
    Mount,
}
