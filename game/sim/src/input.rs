//! What a player does in one tick.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

/// Movement is rounded to this many directions. Finer steps cannot be felt, and each change of
/// input costs the other players a rollback.
const MOVE_DIRECTIONS: f32 = 64.0;
/// Likewise, an analogue stick has this many speeds.
const MOVE_SPEEDS: f32 = 4.0;

/// One-shot presses, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u8);

impl Buttons {
    /// No press.
    pub const NONE: Buttons = Buttons(0);
    /// Jump.
    pub const JUMP: Buttons = Buttons(1);
    /// Dash and kick toward [`Input::aim`]; on the table, launch.
    pub const KICK: Buttons = Buttons(2);

    /// Whether any of `buttons` is pressed here.
    pub const fn has(self, buttons: Buttons) -> bool {
        self.0 & buttons.0 != 0
    }
}

/// One seat's input for one tick. All zeros is neutral.
///
/// Movement is held until it changes. The buttons and the aim are a press, and last one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Input {
    /// Movement along the world's x axis; 127 is full speed.
    pub move_x: i8,
    /// Movement along the world's z axis.
    pub move_z: i8,
    /// The direction of a kick in 256ths of a turn: 0 is +x, 64 is +z.
    pub aim: u8,
    /// What was pressed.
    pub buttons: Buttons,
}

impl Input {
    /// Standing still.
    pub const NEUTRAL: Input = Input { move_x: 0, move_z: 0, aim: 0, buttons: Buttons::NONE };

    /// For benchmarks: two inputs that differ, and hardly move a player.
    pub const NUDGES: [Input; 2] =
        [Input { move_x: 1, ..Input::NEUTRAL }, Input { move_x: 2, ..Input::NEUTRAL }];

    /// Moving along `(x, z)` in the world, where length 1 or more is full speed.
    pub fn moving(x: f32, z: f32) -> Input {
        let speed = (libm::hypotf(x, z).min(1.0) * MOVE_SPEEDS).round() / MOVE_SPEEDS * 127.0;
        let angle = (libm::atan2f(z, x) / TAU * MOVE_DIRECTIONS).round() / MOVE_DIRECTIONS * TAU;
        let (sin, cos) = libm::sincosf(angle);
        let (move_x, move_z) = ((cos * speed).round() as i8, (sin * speed).round() as i8);
        Input { move_x, move_z, ..Input::NEUTRAL }
    }

    /// This input, with a jump.
    pub fn jumping(self) -> Input {
        Input { buttons: Buttons(self.buttons.0 | Buttons::JUMP.0), ..self }
    }

    /// This input, with a kick along `(x, z)` in the world.
    pub fn kicking(self, x: f32, z: f32) -> Input {
        let aim = (libm::atan2f(z, x) / TAU * 256.0).round() as i32 as u8;
        Input { aim, buttons: Buttons(self.buttons.0 | Buttons::KICK.0), ..self }
    }

    /// The movement as `[x, z]`, never longer than 1 whatever a client sent.
    pub fn movement(self) -> [f32; 2] {
        let [x, z] = [self.move_x, self.move_z].map(|axis| f32::from(axis) / 127.0);
        let length = (x * x + z * z).sqrt().max(1.0);
        [x / length, z / length]
    }

    /// The aim as a unit vector `[x, z]`, the same on every platform.
    pub fn aim_direction(self) -> [f32; 2] {
        let (sin, cos) = libm::sincosf(f32::from(self.aim) / 256.0 * TAU);
        [cos, sin]
    }

    /// What is left of this input on the next tick: the movement without the press.
    pub const fn held(self) -> Input {
        Input { aim: 0, buttons: Buttons::NONE, ..self }
    }

    /// Whether a button is pressed.
    pub const fn has_press(self) -> bool {
        self.buttons.0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn movement_is_never_faster_than_full_speed() {
        for [move_x, move_z] in (0..=u16::MAX).map(|pair| pair.to_le_bytes().map(u8::cast_signed)) {
            let [x, z] = Input { move_x, move_z, ..Input::NEUTRAL }.movement();
            assert!(x * x + z * z <= 1.000_001);
        }
    }
}
