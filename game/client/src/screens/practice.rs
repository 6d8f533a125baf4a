//! Setting up a match against bots, which needs no server. The options are kept in the settings.

use bevy::prelude::*;
use kickback_sim::RoomOptions;

use super::options;
use crate::{
    place::Screen,
    platform::Launch,
    session::{Choices, Destination, Go, Plan},
    settings::{Practice, Settings},
    theme::{Tone, Ui, button, row},
};

/// This page shares its mode and arena with the menu, which so starts with the stored ones. That
/// comes after the launch, so that a room created by a link or by `--room` is the same for everyone.
pub(super) fn restore_choices(
    (settings, launch): (Res<Settings>, Res<Launch>),
    mut choices: ResMut<Choices>,
) {
    let stored = settings.practice.options;
    choices.options.mode = launch.mode.unwrap_or(stored.mode);
    choices.options.settings.arena = stored.settings.arena;
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut settings: ResMut<Settings>,
    mut choices: ResMut<Choices>,
    mut screen: ResMut<Screen>,
    mut go: MessageWriter<Go>,
) {
    let mut options = RoomOptions { mode: choices.options.mode, ..settings.practice.options };
    options.settings.arena = choices.options.settings.arena;
    let before = Practice { options, ..settings.practice };
    let (mut chosen, mut kick_off) = (before, false);
    ui.page("Practice", 2, |ui| {
        ui.columns(|ui, side| {
            if side == 0 {
                return options::mode_and_arena(ui, &mut chosen.options);
            }
            options::length_and_bots(ui, &mut chosen.options);
            ui.toggle("Net rival", &mut chosen.net_rival);
            options::hint(ui, "One more bot, over a pretend network.");
        });
        ui.nest(row(10.0), |ui| {
            if ui.exit(button("Back").width(130.0)) {
                *screen = Screen::Title;
            }
            kick_off = ui.press(button("Kick off").tone(Tone::Main).grow());
        });
    });
    if chosen != before || kick_off {
        choices.options.mode = chosen.options.mode;
        choices.options.settings.arena = chosen.options.settings.arena;
        settings.practice = chosen;
    }
    if kick_off {
        let to = Destination::Practice { networked: chosen.net_rival };
        go.write(Go::To(Plan::new(to, chosen.options)));
    }
}
