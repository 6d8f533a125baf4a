//! A press of a key, a button or a finger, by what it asks of the character.

use bevy::prelude::*;

/// Something done once.
#[derive(Clone, Copy, Debug)]
pub(super) enum Press {
    Jump,
    /// A kick where the character runs, or else where the camera looks.
    Kick,
    /// A click or a tap at this window position.
    Point(Vec2),
}
