//! Joining or watching a room by its code or invite link.

use bevy::prelude::*;

use super::wording::capitalised;
use crate::{
    place::Screen,
    session::{Choices, Destination, Go, Invite, Plan},
    theme::{Device, Tone, Ui, button, column, dim, palette::*, row},
};

/// Enough for any invite link.
const MAX_CHARS: usize = 300;
/// What a code can hold, in the rows of the keypad.
const KEYPAD: [&str; 4] = ["ABCDEFGHI", "JKLMNOPQR", "STUVWXYZ0", "123456789"];

#[derive(Default)]
pub(super) struct Form {
    text: String,
    fault: Option<String>,
    /// Whether a gamepad has been used here. Keys that came and went would move the buttons.
    has_keypad: bool,
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut form: Local<Form>,
    choices: Res<Choices>,
    mut screen: ResMut<Screen>,
    mut go: MessageWriter<Go>,
) {
    ui.page("Join a room", 1, |ui| {
        ui.start_on("Code");
        let edit = ui.field("Code", &form.text, "or paste an invite link", MAX_CHARS);
        form.has_keypad |= ui.device == Device::Gamepad;
        let keyed = if form.has_keypad { keypad(ui, &form.text) } else { None };
        if let Some(text) = edit.text.or(keyed) {
            (form.text, form.fault) = (text, None);
        }
        ui.add(match &form.fault {
            Some(fault) => dim(fault).color(CORAL).centred(),
            None => dim("You can join a match that has already begun.").centred(),
        });
        let join = ui.press(button("Join").tone(Tone::Main)) || edit.entered;
        let (watch, back) = ui.nest(row(10.0), |ui| {
            (ui.press(button("Watch").grow()), ui.exit(button("Back").grow()))
        });
        if back {
            *screen = Screen::Title;
        } else if join || watch {
            match form.text.parse::<Invite>() {
                Ok(Invite { server, code }) => {
                    let plan =
                        Plan::new(Destination::Room { code, create: false }, choices.options);
                    go.write(Go::To(Plan { server, watch, ..plan }));
                }
                Err(fault) => form.fault = Some(format!("{}.", capitalised(fault))),
            }
        }
    });
}

/// Letters and digits for a gamepad to pick. Gives the new text if one was pressed.
fn keypad(ui: &mut Ui, text: &str) -> Option<String> {
    let mut changed = None;
    ui.nest(column(4.0), |ui| {
        for keys in KEYPAD {
            ui.nest(row(4.0), |ui| {
                for key in keys.chars() {
                    if ui.press(button(key).tone(Tone::Small).grow()) && text.len() < MAX_CHARS {
                        changed = Some(format!("{text}{key}"));
                    }
                }
            });
        }
        if ui.press(button("Erase").tone(Tone::Small)) {
            let mut shorter = text.to_owned();
            shorter.pop();
            changed = Some(shorter);
        }
    });
    changed
}
