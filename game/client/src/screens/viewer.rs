//! The controls of a replay.

use bevy::prelude::*;
use kickback_sim::TICKS_PER_SECOND;

use super::{hud, layout, wording::clock};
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
    ListGoals,
}

const SHORTCUTS: [(KeyCode, GamepadButton, Control); 8] = [
    (KeyCode::Space, GamepadButton::South, Control::PlayOrPause),
    (KeyCode::ArrowLeft, GamepadButton::DPadLeft, Control::Skip(-SKIP)),
    (KeyCode::ArrowRight, GamepadButton::DPadRight, Control::Skip(SKIP)),
    (KeyCode::Comma, GamepadButton::LeftTrigger, Control::Step(-1.0)),
    (KeyCode::Period, GamepadButton::RightTrigger, Control::Step(1.0)),
    (KeyCode::ArrowDown, GamepadButton::DPadDown, Control::Speed(-1)),
    (KeyCode::ArrowUp, GamepadButton::DPadUp, Control::Speed(1)),
    (KeyCode::KeyG, GamepadButton::West, Control::ListGoals),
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
            Control::ListGoals => playback.lists_goals = !playback.goals.is_empty(),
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
    if playback.lists_goals {
        return goal_list(&mut ui, playback);
    }
    for (key, button, control) in SHORTCUTS {
        if window.focused
            && (keys.just_pressed(key) || gamepads.iter().any(|pad| pad.just_pressed(button)))
        {
            control.apply(playback);
        }
    }
    ui.layer(Layer::Hud, |ui| {
        hud::scoreboard(ui, view);
        if ui.nest(layout::corner(), |ui| ui.exit(button("Close"))) {
            commands.queue(Playback::close);
        }
        ui.nest(layout::across(auto(), px(12)), |ui| {
            ui.nest(layout::tray().width(960.0), |ui| {
                scrub_bar(ui, playback, view.status.clock);
                let lines = if ui.is_narrow() { column(8.0) } else { row(20.0) };
                ui.nest(lines, |ui| {
                    transport(ui, playback);
                    ui.nest(row(8.0).style(|node| node.flex_grow = 1.0), |ui| {
                        hud::camera_choice(ui, &mut vantage, &shown);
                        if !playback.goals.is_empty() && ui.press(button("Goals").width(90.0)) {
                            Control::ListGoals.apply(playback);
                        }
                    });
                });
            });
        });
    });
    moment.advance(view, time.delta_secs());
    if !playback.paused {
        let latest = playback.goals.iter().rfind(|listed| listed.goal.tick <= view.tick);
        moment.show(&mut ui, latest.map_or("", |listed| &listed.scorer));
    }
}

/// Every goal, each with a way to watch it.
fn goal_list(ui: &mut Ui, playback: &mut Playback) {
    let (mut score, mut chosen) = ([0; 2], None);
    ui.page("Goals", 1, |ui| {
        for (index, scored) in playback.goals.iter().enumerate() {
            let goal = &scored.goal;
            score[goal.team.index()] += 1;
            ui.nest(row(10.0), |ui| {
                let plate = row(0.0).plate(team_color(goal.team), 8.0).width(72.0).height(36.0);
                let score = label(format!("{} - {}", score[0], score[1]), SMALL).shadowed();
                ui.nest(plate.centred(), |ui| ui.add(score));
                ui.add(label(clock(scored.clock), SMALL).color(HAZE).width(46.0));
                ui.add(label(&scored.scorer, SMALL).grow());
                let watch = button("▶").id(format!("Watch goal {}", index + 1));
                if ui.press(watch.tone(Tone::Small).width(48.0)) {
                    chosen = Some(goal.tick);
                }
            });
        }
        if ui.exit(button("Back")) || chosen.is_some() {
            playback.lists_goals = false;
        }
    });
    if let Some(tick) = chosen {
        playback.show_goal(tick);
    }
}

/// The track runs through the whole recording, but its times are the match clock's, which stands
/// still in countdowns and celebrations.
fn scrub_bar(ui: &mut Ui, playback: &mut Playback, match_clock: u32) {
    let (end, mut tick) = (playback.end(), playback.tick);
    ui.nest(row(12.0), |ui| {
        ui.add(label(clock(match_clock), SMALL).width(42.0));
        ui.track("Time", &mut tick, (1.0..=end, 1.0), |ui| {
            for goal in &playback.replay.info().goals {
                let place =
                    UiRect { left: percent(goal.tick.0 as f32 / end * 100.0), ..UiRect::AUTO };
                let mark = row(0.0).plate(team_color(goal.team), 4.0).width(8.0).height(28.0);
                ui.add(mark.pinned(place).style(|node| node.margin.left = px(-4)));
            }
        });
        ui.add(label(clock(playback.played), SMALL).color(HAZE));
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
        ui.nest(speed, |ui| speed_choice(ui, &mut playback.speed));
    });
}

/// A stepper goes round, but speed is a scale, and stops at its ends.
fn speed_choice(ui: &mut Ui, speed: &mut f32) {
    let mut chosen = *speed;
    ui.stepper("Speed", &mut chosen, &SPEEDS, |speed| format!("{speed}×"));
    let ends = [SPEEDS[0], SPEEDS[SPEEDS.len() - 1]];
    if !(ends.contains(speed) && ends.contains(&chosen)) {
        *speed = chosen;
    }
}
