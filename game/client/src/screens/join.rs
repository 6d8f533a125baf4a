//! Joining or watching a room by its code or invite link.

use bevy::prelude::*;

use super::{Screen, capitalised};
use crate::{
    session::{Choices, Destination, Go, Invite, Plan},
    theme::{Tone, Ui, button, dim, palette::*, row},
};

/// Enough for any invite link.
const MAX_CHARS: usize = 300;

#[derive(Default)]
pub(super) struct Form {
    text: String,
    fault: Option<String>,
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
        if let Some(text) = edit.text {
            *form = Form { text, fault: None };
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
