//! Reads keys, sticks and fingers as one, so that the character and the camera need not tell them
//! apart.

use bevy::prelude::*;

use super::{hands::Hands, touch::Fingers};
use crate::{
    place::Overlay,
    settings::{Action, Settings},
};

/// A stick's tilt below this is a worn spring, not a wish.
const DEAD_ZONE: f32 = 0.15;

/// What is held down, on every device at once.
#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Held<'w, 's> {
    hands: Res<'w, Hands>,
    overlay: Res<'w, Overlay>,
    pub settings: Res<'w, Settings>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    pub fingers: Res<'w, Fingers>,
    pub gamepads: Query<'w, 's, &'static Gamepad>,
    pub window: Single<'w, 's, &'static Window>,
}

impl Held<'_, '_> {
    /// Whether the controls are for `hands`, with no menu or other window in front.
    pub fn is(&self, hands: Hands) -> bool {
        *self.hands == hands && *self.overlay == Overlay::None && self.window.focused
    }

    /// 1 for a key that is down, or was at some time since the last frame.
    fn key(&self, key: KeyCode) -> f32 {
        f32::from(self.keys.pressed(key) || self.keys.just_pressed(key))
    }

    /// The same, unless the player has bound the key to something else.
    pub fn spare_key(&self, key: KeyCode) -> f32 {
        if self.settings.keys.action(key).is_none() { self.key(key) } else { 0.0 }
    }

    pub fn stick(&self, read: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.gamepads.iter().map(read).filter(|tilt| tilt.length() > DEAD_ZONE).sum()
    }

    /// Where to go, to the right and ahead, with a length of up to 1.
    pub fn movement(&self) -> Vec2 {
        let [ahead, left, back, right] =
            [Action::Forward, Action::Left, Action::Backward, Action::Right]
                .map(|action| self.key(self.settings.keys.key(action)));
        let keys = Vec2::new(right - left, ahead - back);
        (keys + self.stick(Gamepad::left_stick) + self.fingers.tilt()).clamp_length_max(1.0)
    }
}
