//! The character's input.
//!
//! Presses are read from the window's events and not from `just_pressed`, which would make one
//! press of two that fall between the same two frames.

use bevy::{input::gamepad::GamepadButtonStateChangedEvent, prelude::*, window::WindowEvent};
use kickback_sim::Input;

use super::{capture::Capture, hands::Hands, held::Held, press::Press};
use crate::{
    scene::{Rig, Shown},
    settings::Action,
    theme::{Device, Ui},
};

/// An input on its way to the netcode: at least one a frame, and one for each press.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent(pub Input);

pub(super) fn intend(
    held: Held,
    (mut rig, shown, ui, capture): (ResMut<Rig>, Res<Shown>, Res<Ui>, Res<Capture>),
    mut events: MessageReader<WindowEvent>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut intents: MessageWriter<Intent>,
    mut cursor: Local<Vec2>,
) {
    let mut presses = held.fingers.presses.clone();
    presses.extend(events.read().filter_map(|event| match event {
        WindowEvent::CursorMoved(moved) => {
            *cursor = moved.position;
            None
        }
        WindowEvent::KeyboardInput(key) if key.state.is_pressed() && !key.repeat => {
            match held.settings.keys.action(key.key_code)? {
                Action::Jump => Some(Press::Jump),
                Action::Kick => Some(Press::Kick),
                _ => None,
            }
        }
        WindowEvent::MouseButtonInput(click) if click.state.is_pressed() => {
            let taken = !capture.is_on() && ui.takes_press(*cursor);
            (click.button == MouseButton::Left && !taken).then_some(Press::Point(*cursor))
        }
        _ => None,
    }));
    presses.extend(buttons.read().filter(|button| button.state.is_pressed()).filter_map(
        |button| {
            use GamepadButton::*;
            match button.button {
                South => Some(Press::Jump),
                West | East | RightTrigger | RightTrigger2 => Some(Press::Kick),
                _ => None,
            }
        },
    ));
    if !held.is(Hands::Playing) {
        intents.write(Intent(Input::NEUTRAL));
        return;
    }

    let wish = held.movement();
    let heading = rig.right() * wish.x + rig.forward() * wish.y;
    let moving = Input::moving(heading.x, heading.y);
    let run_or_look = heading.normalize_or(rig.forward());
    let by_stick =
        ui.device == Device::Gamepad || (ui.device == Device::Touch && !shown.on_table());
    rig.aim = by_stick.then_some(run_or_look);
    let kick = |toward: Vec2| moving.kicking(toward.x, toward.y);
    intents.write(Intent(moving));
    intents.write_batch(
        presses
            .into_iter()
            .filter_map(|press| match press {
                Press::Jump => Some(moving.jumping()),
                Press::Kick => Some(kick(run_or_look)),
                Press::Point(at) => match table_ball(&shown) {
                    Some(ball) => rig.ground_point(at).map(|target| kick(target - ball)),
                    None => Some(kick(rig.forward())),
                },
            })
            .map(Intent),
    );
}

/// Where the player's ball is, if this is the table.
fn table_ball(shown: &Shown) -> Option<Vec2> {
    let view = shown.view.as_ref().filter(|_| shown.on_table())?;
    let character = view.characters.iter().find(|character| Some(character.seat) == shown.mine)?;
    Some(Vec3::from(view.bodies.get(character.body)?.pose.position).xz())
}
