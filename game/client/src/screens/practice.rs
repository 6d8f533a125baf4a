//! Setting up a match against bots, which needs no server.

use bevy::prelude::*;
use kickback_protocol::RoomOptions;

use super::{Screen, options};
use crate::{
    session::{Choices, Destination, Go, Plan},
    theme::{Tone, Ui, button, row},
};

/// What is chosen here and nowhere else.
pub(super) struct Setup {
    options: RoomOptions,
    networked: bool,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup { options: RoomOptions { bots: 3, ..default() }, networked: false }
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut setup: Local<Setup>,
    mut choices: ResMut<Choices>,
    mut screen: ResMut<Screen>,
    mut go: MessageWriter<Go>,
) {
    ui.page("Practice", 2, |ui| {
        ui.columns(|ui, side| {
            if side == 0 {
                return options::mode_and_arena(ui, &mut choices.options);
            }
            options::length_and_bots(ui, &mut setup.options);
            ui.toggle("Net rival", &mut setup.networked);
            options::hint(ui, "One more bot, over a pretend network.");
        });
        ui.nest(row(10.0), |ui| {
            if ui.exit(button("Back").width(130.0)) {
                *screen = Screen::Title;
            }
            if ui.press(button("Kick off").tone(Tone::Main).grow()) {
                let RoomOptions { mode, arena, .. } = choices.options;
                let to = Destination::Practice { networked: setup.networked };
                go.write(Go::To(Plan::new(to, RoomOptions { mode, arena, ..setup.options })));
            }
        });
    });
}
