//! Moving between controls, and operating them, with keys or a gamepad.

use bevy::{
    input::{gamepad::GamepadButtonStateChangedEvent, keyboard::Key},
    prelude::*,
    window::WindowEvent,
};

use super::{
    Device, Modifiers, Ui,
    ui::{Act, Kind},
};
use crate::sound::Cue;

/// A stick pushed this far is a step.
const STICK_STEP: f32 = 0.6;
/// A held stick or direction pad steps again after this many seconds, and then this often.
const REPEAT_SECONDS: (f32, f32) = (0.4, 0.12);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    /// To the row above (-1) or below (1).
    Row(i32),
    /// Left (-1) or right (1): to a neighbour, or through a control's values.
    Side(i32),
    /// To the previous (-1) or next (1) control.
    Tab(i32),
    Press,
    Back,
}

pub(super) fn navigate(
    mut ui: ResMut<Ui>,
    mut events: MessageReader<WindowEvent>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    time: Res<Time<Real>>,
    (window, gamepads): (Single<&Window>, Query<&Gamepad>),
    (mut held, mut tilted): (Local<Modifiers>, Local<Option<(Move, f32)>>),
) {
    let mut moves = Vec::new();
    for event in events.read() {
        held.follow(event);
        let WindowEvent::KeyboardInput(key) = event else { continue };
        // A phone's keyboard may report Shift too.
        if key.state.is_pressed() && key.logical_key != Key::Shift {
            ui.device = Device::Keyboard;
            moves.extend(key_move(key.key_code, held.shift(), key.repeat));
        }
    }
    // Every window hears a gamepad, but only the one in front is meant.
    for button in buttons.read().filter(|button| button.state.is_pressed() && window.focused) {
        ui.device = Device::Gamepad;
        moves.extend(match button.button {
            GamepadButton::South => Some(Move::Press),
            GamepadButton::Start => Some(Move::Back),
            GamepadButton::East if ui.shown_page.is_some() => Some(Move::Back),
            _ => None,
        });
    }
    let tilt = gamepads.iter().find_map(tilt_move).filter(|_| window.focused);
    let now = time.elapsed_secs();
    let (stepped, next) = match *tilted {
        Some((last, due)) if Some(last) == tilt && now < due => (None, due),
        Some((last, _)) if Some(last) == tilt => (tilt, now + REPEAT_SECONDS.1),
        _ => (tilt, now + REPEAT_SECONDS.0),
    };
    *tilted = tilt.map(|tilt| (tilt, next));
    if let Some(step) = stepped {
        ui.device = Device::Gamepad;
        moves.push(step);
    }

    let order = std::mem::take(&mut ui.order);
    let taken = std::mem::take(&mut ui.wants_keys);
    for step in moves {
        match step {
            Move::Back => ui.back = true,
            _ if taken || ui.shown_page.is_none() => {}
            _ => apply(&mut ui, &order, step),
        }
    }
}

fn key_move(key: KeyCode, shift: bool, repeat: bool) -> Option<Move> {
    Some(match key {
        KeyCode::ArrowUp => Move::Row(-1),
        KeyCode::ArrowDown => Move::Row(1),
        KeyCode::ArrowLeft => Move::Side(-1),
        KeyCode::ArrowRight => Move::Side(1),
        KeyCode::Tab => Move::Tab(if shift { -1 } else { 1 }),
        KeyCode::Enter | KeyCode::NumpadEnter if !repeat => Move::Press,
        KeyCode::Escape if !repeat => Move::Back,
        _ => return None,
    })
}

fn tilt_move(gamepad: &Gamepad) -> Option<Move> {
    let tilt = gamepad.left_stick() + gamepad.dpad();
    (tilt.abs().max_element() > STICK_STEP).then(|| match tilt.x.abs() > tilt.y.abs() {
        true => Move::Side(tilt.x.signum() as i32),
        false => Move::Row(-tilt.y.signum() as i32),
    })
}

/// Controls are visited in the order of their description, so that none can be out of reach.
fn apply(ui: &mut Ui, order: &[String], step: Move) {
    let Some(from) = ui.spot(ui.focus()).cloned() else { return };
    let Some(index) = order.iter().position(|id| *id == from.id) else { return };
    let onward = |sign: i32| {
        let place = move |n: i32| (index as i32 + n * sign).rem_euclid(order.len() as i32) as usize;
        (1..order.len() as i32).filter_map(move |n| order.get(place(n)))
    };
    let rect = |id: &String| ui.spot(Some(id)).map_or(from.rect, |spot| spot.rect);
    let level = |a: Rect, b: Rect| (a.min.y..a.max.y).contains(&b.center().y);
    let to = match step {
        Move::Press => return ui.acts.push((from.id, Act::Press)),
        Move::Side(sign) if matches!(from.kind, Kind::Choice | Kind::Slider) => {
            return ui.acts.push((from.id, Act::Nudge(sign)));
        }
        // These move the caret.
        Move::Side(_) if from.kind == Kind::Field && ui.is_editing(&from.id) => None,
        Move::Side(sign) | Move::Tab(sign) => onward(sign).next(),
        Move::Row(sign) => {
            let mut others = onward(sign).skip_while(|id| level(from.rect, rect(id))).peekable();
            let row = others.peek().map_or(from.rect, |id| rect(id));
            let offset = |id: &&String| (rect(id).min.x - from.rect.min.x).abs() as u32;
            others.take_while(|id| level(row, rect(id))).min_by_key(offset)
        }
        Move::Back => None,
    };
    if let Some(to) = to {
        ui.focus = Some(to.clone());
        ui.cues.push(Cue::Move);
    }
}
