//! How to play: beside a player's first match, and as a page.

use bevy::prelude::*;
use kickback_sim::Team;

use super::{net_graph::NetGraph, panels, wording::TEAMS};
use crate::{
    controls::Hands,
    place::Overlay,
    scene::Shown,
    settings::{Action, KeyCaps, Settings},
    theme::{Device, Tone, Ui, button, column, label, palette::*, row},
};

/// The first match shows the controls for this many seconds of play. The table does until its
/// panel is closed, as it has so few.
const INTRODUCTION_SECONDS: f32 = 15.0;

/// What the player is trying to do.
fn aim(shown: &Shown) -> String {
    let opponents = shown.mine.map(|seat| Team::of(seat).other());
    let goal = TEAMS.into_iter().find(|team| Some(team.0) == opponents).map_or("other", |it| it.1);
    match shown.on_table() {
        true => format!("Knock numbered balls into the {goal} goal. First to ten wins."),
        false => format!("Knock the big ball into the {goal} goal."),
    }
}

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
    for (press, effect) in lines(ui.device, hands, shown.on_table(), key) {
        ui.nest(row(10.0), |ui| {
            let cap = row(0.0).plate(SLATE, 8.0).raised(3.0).pad(8.0, 3.0).centred();
            ui.nest(
                cap.style(|node| (node.min_width, node.max_width) = (px(size * 6.0), percent(55))),
                |ui| ui.add(label(press, size).centred()),
            );
            ui.add(label(effect, size).color(HAZE).grow());
        });
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (shown, settings, caps, hands): (Res<Shown>, Res<Settings>, Res<KeyCaps>, Res<Hands>),
    mut overlay: ResMut<Overlay>,
) {
    ui.page("Controls", 1, |ui| {
        ui.add(label(aim(&shown), BODY).centred());
        list(ui, *hands, (&shown, &settings, &caps), BODY);
        if ui.exit(button("Back").tone(Tone::Main)) {
            *overlay = Overlay::Menu;
        }
    });
}

pub(super) fn introduce(
    mut ui: ResMut<Ui>,
    (shown, caps, time): (Res<Shown>, Res<KeyCaps>, Res<Time>),
    (hands, overlay, graph): (Res<Hands>, Res<Overlay>, Res<NetGraph>),
    mut settings: ResMut<Settings>,
    (mut seen_for, mut knows_table): (Local<f32>, Local<bool>),
) {
    let known = if shown.on_table() { *knows_table } else { settings.knows_controls };
    if known || *hands != Hands::Playing || *overlay != Overlay::None || graph.open {
        return;
    }
    let heading = |ui: &mut Ui| ui.add(label(aim(&shown), SMALL).color(SUN).grow());
    let closed = panels::closable(&mut ui, "Close the help", heading, |ui| {
        ui.nest(column(4.0).pad(0.0, 4.0), |ui| {
            list(ui, *hands, (&shown, &settings, &caps), SMALL)
        });
    });
    if shown.on_table() {
        *knows_table = closed;
    } else {
        *seen_for += time.delta_secs();
        settings.knows_controls = closed || *seen_for > INTRODUCTION_SECONDS;
    }
}
