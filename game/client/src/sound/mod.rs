//! Turns a view into sound. Every sound is synthesised; there are no audio files.

use bevy::prelude::*;

/// Plays the sounds of [`crate::scene::Shown`] and each [`Cue`].
pub fn plugin(app: &mut App) {
    app.init_resource::<Volume>().add_message::<Cue>();
}

/// How loud everything is, from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Volume(pub f32);

impl Default for Volume {
    fn default() -> Volume {
        Volume(0.7)
    }
}

/// A menu's sound.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The focus moved, or a value changed.
    Move,
    /// Something was chosen.
    Confirm,
    /// A screen was left.
    Back,
    /// Something wants attention: a player came, or a match was found.
    Notice,
    /// Something failed.
    Error,
}
