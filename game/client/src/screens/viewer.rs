//! The controls of a replay.

use bevy::prelude::*;
use kickback_protocol::TICKS_PER_SECOND;

use super::{clock, hud};
use crate::{
    controls::Vantage,
    replay::{Playback, SPEEDS},
    scene::{Shown, team_color},
    theme::{Layer, Tone, Ui, button, column, label, palette::*, row},
};

/// How far the arrows skip, in ticks.
const SKIP: f32 = 5.0 * TICKS_PER_SECOND as f32;

#[derive(Clone, Copy)]
enum Control {
    PlayOrPause,
    Skip(f32),
    Step(f32),
    Speed(isize),
}

const SHORTCUTS: [(KeyCode, GamepadButton, Control); 7] = [
    (KeyCode::Space, GamepadButton::South, Control::PlayOrPause),
    (KeyCode::ArrowLeft, GamepadButton::DPadLeft, Control::Skip(-SKIP)),
    (KeyCode::ArrowRight, GamepadButton::DPadRight, Control::Skip(SKIP)),
    (KeyCode::Comma, GamepadButton::LeftTrigger, Control::Step(-1.0)),
    (KeyCode::Period, GamepadButton::RightTrigger, Control::Step(1.0)),
    (KeyCode::ArrowDown, GamepadButton::DPadDown, Control::Speed(-1)),
    (KeyCode::ArrowUp, GamepadButton::DPadUp, Control::Speed(1)),
];

impl Control {
    fn apply(self, playback: &mut Playback) {
        match self {
            Control::PlayOrPause if playback.tick >= playback.end() => {
                (playback.tick, playback.paused) = (1.0, false)
            }
            Control::PlayOrPause => playback.paused ^= true,
            Control::Skip(ticks) => {
                (playback.tick, playback.only_goals) = (playback.tick + ticks, false)
            }
            Control::Step(ticks) => {
                (playback.tick, playback.paused) = (playback.tick.floor() + ticks, true)
            }
            Control::Speed(by) => {
                let index = SPEEDS.partition_point(|&speed| speed < playback.speed);
                playback.speed = SPEEDS[index.saturating_add_signed(by).min(SPEEDS.len() - 1)];
            }
        }
    }
}

pub(super) fn show(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    (mut playback, mut vantage): (If<ResMut<Playback>>, ResMut<Vantage>),
    (shown, time): (Res<Shown>, Res<Time<Real>>),
    (keys, gamepads, window): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>, Single<&Window>),
    mut moment: Local<hud::Moment>,
) {
    let Some(view) = &shown.view else { return };
    let playback = &mut **playback;
    for (key, button, control) in SHORTCUTS {
        if window.focused
            && (keys.just_pressed(key) || gamepads.iter().any(|pad| pad.just_pressed(button)))
        {
            control.apply(playback);
        }
    }
    ui.layer(Layer::Hud, |ui| {
        hud::scoreboard(ui, view);
        if ui.nest(hud::corner(), |ui| ui.exit(button("Close"))) {
            commands.queue(Playback::close);
        }
        ui.nest(hud::across(auto(), px(12)), |ui| {
            ui.nest(hud::tray().width(960.0), |ui| {
                scrub_bar(ui, playback);
                let lines = if ui.is_narrow() { column(8.0) } else { row(20.0) };
                ui.nest(lines, |ui| {
                    transport(ui, playback);
                    let rest = row(0.0).style(|node| node.flex_grow = 1.0);
                    ui.nest(rest, |ui| hud::camera_choice(ui, &mut vantage, &shown));
                });
            });
        });
    });
    moment.advance(view, time.delta_secs());
    if !playback.paused {
        moment.show(&mut ui, view, &shown.names);
    }
}

fn scrub_bar(ui: &mut Ui, playback: &mut Playback) {
    let (end, mut tick) = (playback.end(), playback.tick);
    ui.nest(row(12.0), |ui| {
        ui.add(label(clock((tick as u32).saturating_sub(1)), SMALL).width(42.0));
        ui.track("Time", &mut tick, (1.0..=end, 1.0), |ui| {
            for goal in &playback.replay.info().goals {
                let place =
                    UiRect { left: percent(goal.tick.0 as f32 / end * 100.0), ..UiRect::AUTO };
                let mark = row(0.0).plate(team_color(goal.team), 4.0).width(8.0).height(28.0);
                ui.add(mark.pinned(place).style(|node| node.margin.left = px(-4)));
            }
        });
        ui.add(label(clock(end as u32 - 1), SMALL).color(HAZE));
    });
    if tick != playback.tick {
        Control::Skip(tick - playback.tick).apply(playback);
    }
}

fn transport(ui: &mut Ui, playback: &mut Playback) {
    let play = button(if playback.paused { "Play" } else { "Pause" }).id("Play").tone(Tone::Main);
    let buttons = [
        (button("‹").id("Step back").width(50.0), Control::Step(-1.0)),
        (play.width(110.0), Control::PlayOrPause),
        (button("›").id("Step on").width(50.0), Control::Step(1.0)),
    ];
    ui.nest(row(8.0), |ui| {
        for (button, control) in buttons {
            if ui.press(button) {
                control.apply(playback);
            }
        }
        let speed = row(0.0).style(|node| (node.min_width, node.flex_grow) = (px(150), 1.0));
        ui.nest(speed, |ui| {
            ui.stepper("Speed", &mut playback.speed, &SPEEDS, |speed| format!("{speed}×"))
        });
    });
}
