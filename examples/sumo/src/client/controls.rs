//! From the keys that are down to what the player means by them.

use kickback_sumo::Input;

/// What a key does. Each platform says which keys these are.
#[derive(Clone, Copy)]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    Charge,
    Rematch,
}

/// What the player is doing in one frame.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub input: Input,
    /// They have just asked for a rematch.
    pub rematch: bool,
    /// They cannot see the game, so a stand-in had better play.
    pub hidden: bool,
}

impl Controls {
    /// `is_active` is true while a button is held, but for `Rematch` only as it goes down.
    pub fn read(is_active: impl Fn(Button) -> bool) -> Controls {
        let axis = |less, more| i8::from(is_active(more)) - i8::from(is_active(less));
        let steer = [axis(Button::Left, Button::Right), axis(Button::Up, Button::Down)];
        let input = Input { steer, charge: is_active(Button::Charge) };
        Controls { input, rematch: is_active(Button::Rematch), hidden: false }
    }
}
