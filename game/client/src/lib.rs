//! The game: screens, input, camera, rendering and sound.

pub mod scene;
pub mod sound;
