//! Turns a view into sound. Every sound is synthesised; there are no audio files.
//!
//! `listener` decides what is heard, `recipes` says what each sound is made of, and `speakers` plays
//! it. Only the last needs an audio device, so only it is left out of a plain Linux build.

mod listener;
mod recipes;
#[cfg(any(not(target_os = "linux"), feature = "linux-devices"))]
mod speakers;
mod synth;

use bevy::prelude::*;

pub use recipes::Sound;

use crate::scene::Draw;

/// Plays the sounds of [`crate::scene::Shown`] and each [`Cue`].
pub fn plugin(app: &mut App) {
    app.init_resource::<Volume>().add_message::<Cue>().add_message::<Play>();
    app.add_systems(Update, listener::listen.in_set(Draw));
    #[cfg(any(not(target_os = "linux"), feature = "linux-devices"))]
    app.add_plugins(speakers::plugin);
}

/// How loud everything is, from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Volume(pub f32);

impl Volume {
    /// What samples are multiplied by. It is the square, which is nearer to how loudness is heard.
    pub fn gain(self) -> f32 {
        self.0.clamp(0.0, 1.0).powi(2)
    }
}

impl Default for Volume {
    fn default() -> Volume {
        Volume(0.7)
    }
}

/// A menu's sound.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// A sound to play now.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// Which.
    pub sound: Sound,
    /// How loud in the left and the right ear, from 0 to 1, before [`Volume`].
    pub gains: [f32; 2],
    /// How much faster and higher than it was made.
    pub speed: f32,
}

impl From<Sound> for Play {
    fn from(sound: Sound) -> Play {
        Play { sound, gains: [1.0; 2], speed: 1.0 }
    }
}
