//! Turning, flying and switching the camera.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};
use kickback_protocol::Seat;

use super::{capture::Capture, hands::Hands, held::Held};
use crate::{
    names::Names,
    place::Overlay,
    scene::{Rig, Shown},
    settings::{Action, Settings},
    theme::Ui,
    toasts::Toasts,
};

/// Radians for each count of the mouse.
const MOUSE_TURN: f32 = 0.0025;
/// Radians for each logical pixel that a finger moves.
const FINGER_TURN: f32 = 0.008;
/// Radians a second for a key, or a stick at full tilt: sideways and up or down.
const STICK_TURN: Vec2 = Vec2::new(3.0, 1.4);

/// Where someone who is not playing watches from.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vantage {
    /// Near the ball.
    #[default]
    Ball,
    /// Behind a player.
    Player(Seat),
    /// Above the arena.
    Overview,
    /// Wherever they fly.
    Free,
}

impl Vantage {
    /// Those that `shown` offers, in the order that the camera key goes through.
    pub(crate) fn all(shown: &Shown) -> Vec<Vantage> {
        let characters = shown.view.iter().flat_map(|view| &view.characters);
        let players = characters.map(|character| Vantage::Player(character.seat));
        [Vantage::Ball, Vantage::Overview, Vantage::Free].into_iter().chain(players).collect()
    }

    pub(crate) fn title(self, names: &Names) -> String {
        match self {
            Vantage::Ball => "Ball camera".into(),
            Vantage::Player(seat) => names[seat.index()].clone().unwrap_or_default(),
            Vantage::Overview => "Overview".into(),
            Vantage::Free => "Free camera".into(),
        }
    }
}

pub(super) fn turn(
    held: Held,
    (motion, mouse): (Res<AccumulatedMouseMotion>, Res<ButtonInput<MouseButton>>),
    (capture, ui, time): (Res<Capture>, Res<Ui>, Res<Time<Real>>),
    mut rig: ResMut<Rig>,
) {
    rig.fly = Vec3::ZERO;
    let mut tilt = held.stick(Gamepad::right_stick) * Vec2::new(1.0, -1.0);
    let mut steering = capture.is_on();
    if held.is(Hands::Playing) {
        tilt.x += held.spare_key(KeyCode::ArrowRight) - held.spare_key(KeyCode::ArrowLeft);
        tilt.y += held.spare_key(KeyCode::ArrowDown) - held.spare_key(KeyCode::ArrowUp);
    } else if held.is(Hands::Watching) {
        // A watcher needs the cursor for the bar's buttons, and so looks around by dragging.
        steering = mouse.get_pressed().len() > 0 && !ui.is_held();
        let pull = |button| held.gamepads.iter().filter_map(|pad| pad.get(button)).sum::<f32>();
        let up = held.spare_key(KeyCode::KeyE) + pull(GamepadButton::RightTrigger2);
        let down = held.spare_key(KeyCode::KeyQ) + pull(GamepadButton::LeftTrigger2);
        let wish = held.movement();
        rig.fly = Vec3::new(wish.x, up - down, wish.y);
    } else {
        return;
    }
    let by_mouse = if steering { motion.delta * MOUSE_TURN } else { Vec2::ZERO };
    let by_stick = tilt * STICK_TURN * time.delta_secs();
    let turn = (by_mouse + by_stick + held.fingers.swipe * FINGER_TURN) * held.settings.sensitivity;
    rig.yaw += turn.x;
    rig.pitch += if held.settings.invert { -turn.y } else { turn.y };
}

pub(super) fn switch(
    (hands, overlay, shown): (Res<Hands>, Res<Overlay>, Res<Shown>),
    (keys, window, gamepads): (Res<ButtonInput<KeyCode>>, Single<&Window>, Query<&Gamepad>),
    mut settings: ResMut<Settings>,
    mut vantage: ResMut<Vantage>,
    mut toasts: ResMut<Toasts>,
) {
    let pressed = keys.just_pressed(settings.keys.key(Action::Camera))
        || gamepads.iter().any(|pad| pad.just_pressed(GamepadButton::North));
    let pressed = pressed && window.focused && *overlay == Overlay::None;
    match *hands {
        Hands::Playing if pressed => {
            settings.ball_camera ^= true;
            toasts.tell(if settings.ball_camera { "Ball camera on" } else { "Ball camera off" });
        }
        Hands::Watching => {
            let all = Vantage::all(&shown);
            let place = all.iter().position(|each| each == &*vantage);
            *vantage = all[place.map_or(0, |place| (place + usize::from(pressed)) % all.len())];
        }
        _ => {}
    }
}
