//! How to play: beside a player's first match, and as a page.

use bevy::prelude::*;

use super::{Overlay, hud};
use crate::{
    controls::Hands,
    scene::Shown,
    settings::{Action, KeyCaps, Settings},
    show::on_table,
    theme::{Device, Layer, Tone, Ui, button, label, palette::*, row},
};

/// The first match shows the controls for this many seconds of play. The table always does, as
/// it has so few.
const INTRODUCTION_SECONDS: f32 = 15.0;

/// What to press, and what it does, for the device in hand.
fn lines(
    device: Device,
    hands: Hands,
    table: bool,
    key: impl Fn(Action) -> String,
) -> Vec<(String, &'static str)> {
    use Device::{Gamepad, Touch};
    let walk = [Action::Forward, Action::Left, Action::Backward, Action::Right].map(&key).join(" ");
    let (jump, camera) = (key(Action::Jump), key(Action::Camera));
    let kick = format!("Click or {}", key(Action::Kick));
    let lines: &[(&str, &str)] = match (hands, device) {
        (Hands::Watching, Touch) => {
            &[("Right side", "Look around"), ("Left side", "Fly the free camera")]
        }
        (Hands::Watching, Gamepad) => {
            &[("Y", "Next camera"), ("Sticks", "Fly and look"), ("Triggers", "Down and up")]
        }
        (Hands::Watching, _) => &[
            (&camera, "Next camera"),
            ("Drag", "Look around"),
            (&walk, "Fly the free camera"),
            ("Q E", "Down and up"),
        ],
        (_, Touch) if table => &[("Tap", "Launch your ball there")],
        (_, Gamepad) if table => &[("Stick and X", "Launch your ball")],
        _ if table => &[("Click", "Launch your ball there")],
        (_, Touch) => &[("Left side", "Drag to move"), ("Right side", "Drag to look")],
        (_, Gamepad) => &[
            ("Left stick", "Move"),
            ("Right stick", "Look"),
            ("A", "Jump"),
            ("X or RT", "Dash and kick"),
            ("Y", "Ball camera"),
            ("Start", "Menu"),
        ],
        _ => &[
            (&walk, "Move"),
            ("Mouse", "Look and aim"),
            (&jump, "Jump"),
            (&kick, "Dash and kick"),
            (&camera, "Ball camera"),
            ("Esc", "Menu"),
        ],
    };
    lines.iter().map(|&(press, effect)| (press.to_owned(), effect)).collect()
}

fn list(
    ui: &mut Ui,
    hands: Hands,
    (shown, settings, caps): (&Shown, &Settings, &KeyCaps),
    size: f32,
) {
    let key = |action| caps.of(settings.keys.key(action));
    for (press, effect) in lines(ui.device, hands, on_table(shown), key) {
        ui.nest(row(10.0), |ui| {
            let cap = row(0.0).plate(SLATE, 8.0).raised(3.0).pad(8.0, 3.0).centred();
            ui.nest(cap.style(|node| node.min_width = px(size * 7.0)), |ui| {
                ui.add(label(press, size))
            });
            ui.add(label(effect, size).color(HAZE));
        });
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (shown, settings, caps, hands): (Res<Shown>, Res<Settings>, Res<KeyCaps>, Res<Hands>),
    mut overlay: ResMut<Overlay>,
) {
    ui.page("Controls", 1, |ui| {
        list(ui, *hands, (&shown, &settings, &caps), BODY);
        if ui.exit(button("Back").tone(Tone::Main)) {
            *overlay = Overlay::Menu;
        }
    });
}

pub(super) fn introduce(
    mut ui: ResMut<Ui>,
    (shown, caps, time): (Res<Shown>, Res<KeyCaps>, Res<Time>),
    (hands, overlay): (Res<Hands>, Res<Overlay>),
    mut settings: ResMut<Settings>,
    mut seen_for: Local<f32>,
) {
    if *hands != Hands::Playing || *overlay != Overlay::None {
        return;
    }
    if !on_table(&shown) {
        if settings.knows_controls {
            return;
        }
        *seen_for += time.delta_secs();
        settings.knows_controls = *seen_for > INTRODUCTION_SECONDS;
    }
    // Thumbs cover the bottom corners, and on a narrow screen the figures reach across.
    let bottom = px(match (ui.is_narrow(), on_table(&shown)) {
        (false, _) => 12,
        (true, false) => 52,
        (true, true) => 146,
    });
    let sides = match ui.device {
        Device::Touch if !on_table(&shown) => UiRect { left: px(12), top: px(84), ..UiRect::AUTO },
        _ => UiRect { right: px(12), bottom, ..UiRect::AUTO },
    };
    ui.layer(Layer::Hud, |ui| {
        ui.nest(hud::tray().pinned(sides), |ui| {
            list(ui, *hands, (&shown, &settings, &caps), SMALL)
        });
    });
}
