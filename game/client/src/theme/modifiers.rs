//! Which modifier keys were down at each key press.
//!
//! Bevy's `ButtonInput` knows only the end of a frame, by when a quick Ctrl+A is already over.

use std::collections::HashSet;

use bevy::{prelude::*, window::WindowEvent};

/// The keys that are down, as of the last event that it followed.
#[derive(Default)]
pub(crate) struct Modifiers(HashSet<KeyCode>);

impl Modifiers {
    pub fn follow(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                self.0.insert(key.key_code);
            }
            WindowEvent::KeyboardInput(key) => {
                self.0.remove(&key.key_code);
            }
            WindowEvent::KeyboardFocusLost(_) => self.0.clear(),
            _ => {}
        }
    }

    pub fn shift(&self) -> bool {
        self.either(KeyCode::ShiftLeft, KeyCode::ShiftRight)
    }

    pub fn alt(&self) -> bool {
        self.either(KeyCode::AltLeft, KeyCode::AltRight)
    }

    /// Ctrl, or a Mac's Command. Windows reports AltGr as Ctrl with the right Alt.
    pub fn command(&self) -> bool {
        let control = self.either(KeyCode::ControlLeft, KeyCode::ControlRight);
        (control && !self.0.contains(&KeyCode::AltRight))
            || self.either(KeyCode::SuperLeft, KeyCode::SuperRight)
    }

    fn either(&self, left: KeyCode, right: KeyCode) -> bool {
        self.0.contains(&left) || self.0.contains(&right)
    }
}
