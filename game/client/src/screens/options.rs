//! The widgets that several pages share: the player's name and a room's options.

use std::time::Duration;

use bevy::prelude::*;
use kickback_protocol::{Mode, Name};
use kickback_sim::{Arena, BotLevel, Command, RoomOptions, SEAT_COUNT, TICKS_PER_SECOND};

use super::wording::{capitalised, clock};
use crate::{
    names, platform,
    session::{Choices, Session},
    settings::Settings,
    theme::{Device, Ui, dim},
};

/// The lengths of a match on offer, in seconds.
const LENGTHS: [u16; 5] = [15, 30, 60, 120, 180];
/// The room hears of a name that is being typed at most this often.
const RENAME_INTERVAL: Duration = Duration::from_millis(400);

/// The name in this window, and the stored one.
#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Profile<'w> {
    pub choices: ResMut<'w, Choices>,
    pub settings: ResMut<'w, Settings>,
}

impl Profile<'_> {
    pub fn name_field(&mut self, ui: &mut Ui) {
        let edit = ui.field("Name", self.choices.name.as_str(), "", Name::MAX_CHARS);
        // A gamepad cannot type, so it draws another name from the hat.
        let drawn = (edit.entered && ui.device == Device::Gamepad).then(platform::entropy);
        if let Some(name) = edit.text.map(Name::from).or(drawn.map(names::generate)) {
            (self.choices.name, self.settings.name) = (name.clone(), name);
        }
    }
}

pub(super) fn send_name(
    (session, choices, time): (Res<Session>, Res<Choices>, Res<Time<Real>>),
    mut due: Local<Duration>,
) {
    let me = session.lobby.as_ref().zip(session.seat).and_then(|(lobby, seat)| lobby.player(seat));
    if me.is_some_and(|me| me.name != choices.name) && time.elapsed() >= *due {
        session.command(Command::Rename(choices.name.clone()));
        *due = time.elapsed() + RENAME_INTERVAL;
    }
}

pub(super) fn mode_and_arena(ui: &mut Ui, options: &mut RoomOptions) {
    ui.choice("Mode", &mut options.mode, Mode::ALL, capitalised);
    hint(
        ui,
        match options.mode {
            Mode::Lockstep => "Steady and exact. Best with friends nearby.",
            Mode::Rollback => "Instant controls. Best over long distances.",
        },
    );
    ui.choice("Arena", &mut options.settings.arena, Arena::ALL, capitalised);
    hint(
        ui,
        match options.settings.arena {
            Arena::Pitch => "One big ball, two goals, crates to topple.",
            Arena::Table => "You are a ball. Knock 19 more into the goals.",
            Arena::Rubble => "The pitch, buried under 500 crates.",
        },
    );
}

pub(super) fn length_and_bots(ui: &mut Ui, options: &mut RoomOptions) {
    ui.choice("Length", &mut options.settings.seconds, &LENGTHS, length);
    let counts: [u8; SEAT_COUNT] = std::array::from_fn(|count| count as u8);
    ui.choice("Bots", &mut options.bots, &counts, |bots| match bots {
        0 => "None".into(),
        bots => bots.to_string(),
    });
    ui.choice("Bot skill", &mut options.settings.bot_level, BotLevel::ALL, capitalised);
}

pub(super) fn length(seconds: u16) -> String {
    clock(u32::from(seconds) * TICKS_PER_SECOND)
}

/// A line about the widget above.
pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add(dim(text).style(|node| (node.margin.top, node.align_self) = (px(-5), AlignSelf::End)));
}
