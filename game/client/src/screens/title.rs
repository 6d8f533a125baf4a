//! The menu.

use bevy::prelude::*;
use kickback_protocol::RoomCode;
use kickback_sim::Team;

use super::options::{self, Profile};
use crate::{
    place::{Overlay, Screen},
    platform,
    scene::team_color,
    session::{Destination, Go, Plan},
    theme::{Tone, Ui, button, column, label, palette::*, row},
};

/// A window lower than this, in units of layout, gets the menu in two columns.
const ONE_COLUMN_HEIGHT: f32 = 680.0;

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut profile: Profile,
    (mut screen, mut overlay): (ResMut<Screen>, ResMut<Overlay>),
    mut go: MessageWriter<Go>,
    mut exit: MessageWriter<AppExit>,
) {
    let mut half = |ui: &mut Ui, side: usize| {
        if side == 0 {
            profile.name_field(ui);
            return options::mode_and_arena(ui, &mut profile.choices.options);
        }
        let mut open = |to| go.write(Go::To(Plan::new(to, profile.choices.options)));
        if ui.press(button("Start Matchmaking").tone(Tone::Main)) {
            open(Destination::QuickMatch);
        }
        if ui.press(button("Practice against bots")) {
            *screen = Screen::Practice;
        }
        ui.nest(row(10.0), |ui| {
            if ui.press(button("Create a room").grow()) {
                open(Destination::Room {
                    code: RoomCode::generate(platform::entropy()),
                    create: true,
                });
            }
            if ui.press(button("Join a room").grow()) {
                *screen = Screen::Join;
            }
        });
        ui.nest(row(10.0), |ui| {
            if ui.press(button("Replays").grow()) {
                *screen = Screen::Replays;
            }
            if ui.press(button("Settings").grow()) {
                *overlay = Overlay::Settings;
            }
            if cfg!(not(target_arch = "wasm32")) && ui.press(button("Quit").grow()) {
                exit.write(AppExit::Success);
            }
        });
    };
    let low = ui.size.y < ONE_COLUMN_HEIGHT && !ui.is_narrow();
    let mut frame = column(14.0);
    if !low && !ui.is_narrow() {
        // To one side, so that the bots can be seen playing.
        frame = frame.style(|node| node.margin = UiRect { left: percent(5), ..UiRect::AUTO });
    }
    ui.bare_page("Kickback", frame, |ui| {
        logo(ui);
        ui.card(1 + u8::from(low), |ui| match low {
            true => ui.columns(half),
            false => (0..2).for_each(|side| half(ui, side)),
        });
    });
}

fn logo(ui: &mut Ui) {
    ui.nest(row(6.0).centred().posed(-3.0, 1.0), |ui| {
        for (word, team) in [("KICK", Team::Blue), ("BACK", Team::Orange)] {
            let block = row(0.0).plate(team_color(team), 20.0).raised(8.0).pad(14.0, 0.0);
            ui.nest(block, |ui| ui.add(label(word, 68.0).color(CHALK).shadowed()));
        }
    });
}
