//! Touch controls: a stick under the left thumb, two buttons and a swipe to look for the right.

use std::collections::HashMap;

use bevy::{input::touch::TouchPhase, prelude::*, window::WindowEvent};

use super::{hands::Hands, press::Press};
use crate::{
    place::Overlay,
    scene::Shown,
    theme::{Device, Layer, Ui, label, palette::*, row},
};

/// How far the stick reaches, in units of layout like the rest here.
const STICK_RADIUS: f32 = 80.0;
/// Where the stick waits, from the bottom left corner.
const STICK_REST: Vec2 = Vec2::new(130.0, -150.0);
/// The buttons: their centre from the bottom right corner, their radius and their look.
const PADS: [(Press, Vec2, f32, &str, Color); 2] = [
    (Press::Kick, Vec2::new(-100.0, -120.0), 68.0, "Kick", SUN),
    (Press::Jump, Vec2::new(-130.0, -265.0), 54.0, "Jump", CHALK),
];
/// A thumb that misses a button by this factor of its radius still presses it.
const PAD_REACH: f32 = 1.2;

/// What the fingers on the screen are doing.
#[derive(Resource, Default)]
pub(super) struct Fingers {
    /// The stick's finger, where it came down and where it is.
    stick: Option<(u64, Vec2, Vec2)>,
    /// Those that turn the camera, with their last window position.
    looking: HashMap<u64, Vec2>,
    /// How far those moved on this frame.
    pub(super) swipe: Vec2,
    pub(super) presses: Vec<Press>,
}

impl Fingers {
    /// The stick, to the right and ahead.
    pub(super) fn tilt(&self) -> Vec2 {
        let pull = self.stick.map_or(Vec2::ZERO, |(_, from, to)| to - from);
        (pull * Vec2::new(1.0, -1.0) / STICK_RADIUS).clamp_length_max(1.0)
    }
}

pub(super) fn track(
    mut fingers: ResMut<Fingers>,
    mut events: MessageReader<WindowEvent>,
    (ui, scale, shown, hands): (Res<Ui>, Res<UiScale>, Res<Shown>, Res<Hands>),
) {
    let fingers = &mut *fingers;
    fingers.swipe = Vec2::ZERO;
    fingers.presses.clear();
    for event in events.read() {
        let &WindowEvent::TouchInput(TouchInput { phase, position, id, .. }) = event else {
            continue;
        };
        let at = position / scale.0;
        let pad = PADS.iter().find(|pad| at.distance(ui.size + pad.1) < pad.2 * PAD_REACH);
        match (phase, pad.filter(|_| *hands == Hands::Playing)) {
            (TouchPhase::Started, _) if ui.takes_press(position) => {}
            (TouchPhase::Started, _) if shown.on_table() => {
                fingers.presses.push(Press::Point(position));
            }
            (TouchPhase::Started, Some(pad)) => fingers.presses.push(pad.0),
            (TouchPhase::Started, None) if at.x < ui.size.x / 2.0 && fingers.stick.is_none() => {
                fingers.stick = Some((id, at, at));
            }
            (TouchPhase::Started, None) => drop(fingers.looking.insert(id, position)),
            (TouchPhase::Moved, _) => {
                if let Some(last) = fingers.looking.get_mut(&id) {
                    fingers.swipe += position - std::mem::replace(last, position);
                } else if let Some(stick) = fingers.stick.as_mut().filter(|stick| stick.0 == id) {
                    stick.2 = at;
                }
            }
            (TouchPhase::Ended | TouchPhase::Canceled, _) => {
                fingers.looking.remove(&id);
                fingers.stick.take_if(|stick| stick.0 == id);
            }
        }
    }
}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    (fingers, shown, hands, overlay): (Res<Fingers>, Res<Shown>, Res<Hands>, Res<Overlay>),
) {
    let playing = *hands == Hands::Playing && *overlay == Overlay::None;
    if ui.device != Device::Touch || !playing || shown.on_table() {
        return;
    }
    let disc = |centre: Vec2, radius: f32, color| {
        let corner =
            UiRect { left: px(centre.x - radius), top: px(centre.y - radius), ..UiRect::AUTO };
        row(0.0)
            .plate(color, radius)
            .width(radius * 2.0)
            .height(radius * 2.0)
            .centred()
            .pinned(corner)
    };
    ui.layer(Layer::Touch, |ui| {
        let base = fingers.stick.map_or(STICK_REST + Vec2::Y * ui.size.y, |stick| stick.1);
        let knob = base + fingers.tilt() * Vec2::new(1.0, -1.0) * STICK_RADIUS;
        ui.add(disc(base, STICK_RADIUS, NIGHT.with_alpha(0.45)));
        ui.add(disc(knob, STICK_RADIUS * 0.45, CHALK.with_alpha(0.8)));
        for (_, centre, radius, name, color) in PADS {
            let pad = disc(ui.size + centre, radius, color.with_alpha(0.85));
            ui.nest(pad, |ui| ui.add(label(name, 24.0).color(WELL)));
        }
    });
}
