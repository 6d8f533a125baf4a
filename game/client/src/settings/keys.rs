//! Which key does what. Keys are places on the keyboard, so WASD is ZQSD on a French one.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Action {
    Forward,
    Left,
    Backward,
    Right,
    Jump,
    Kick,
    Camera,
}

impl Action {
    /// Every action with its first key, in menu order.
    pub const ALL: [(Action, KeyCode); 7] = [
        (Action::Forward, KeyCode::KeyW),
        (Action::Left, KeyCode::KeyA),
        (Action::Backward, KeyCode::KeyS),
        (Action::Right, KeyCode::KeyD),
        (Action::Jump, KeyCode::Space),
        (Action::Kick, KeyCode::KeyF),
        (Action::Camera, KeyCode::KeyC),
    ];
}

/// The keys that the player has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Action, KeyCode>);

impl Bindings {
    /// The key for `action`.
    pub fn key(&self, action: Action) -> KeyCode {
        self.0.get(&action).copied().unwrap_or(Action::ALL[action as usize].1)
    }

    /// What `key` does.
    pub fn action(&self, key: KeyCode) -> Option<Action> {
        Action::ALL.into_iter().map(|(action, _)| action).find(|&action| self.key(action) == key)
    }

    /// Gives `key` to `action`. An action that had it gets the other key, so none goes without.
    pub fn bind(&mut self, action: Action, key: KeyCode) {
        if let Some(other) = self.action(key) {
            self.0.insert(other, self.key(action));
        }
        self.0.insert(action, key);
    }
}
