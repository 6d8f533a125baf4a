//! The game: screens, input, camera, rendering and sound.
