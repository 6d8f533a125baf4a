//! On the way into a room: connecting, searching, catching up, or failing to.

use std::time::Duration;

use bevy::prelude::*;
use kickback_protocol::Refusal;
use kickback_sim::RoomOptions;
use kickback_visit::Stage;

use super::wording::capitalised;
use crate::{
    session::{Destination, Go, Plan, Session},
    theme::{Tone, Ui, button, dim, font, label, palette::*, row},
};

/// Quick match offers a bot after this long.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) fn show(mut ui: ResMut<Ui>, session: Res<Session>, mut go: MessageWriter<Go>) {
    let (options, waited) = (session.plan.options, session.stage_age);
    let mut plan = None;
    let title = match session.stage {
        Stage::Searching => "Finding a rival",
        Stage::CatchingUp { .. } => "Catching up",
        Stage::Failed(_) => "That did not work",
        _ => "Connecting",
    };
    ui.page(title, 1, |ui| {
        match &session.stage {
            Stage::Failed(why) => {
                ui.add(label(font::drawable(&why.to_string()), BODY).centred().pad(0.0, 8.0));
                if ui.press(button("Retry").tone(Tone::Main)) {
                    plan = Some(session.retry());
                }
                if why.refusal() == Some(Refusal::RoomFull) && ui.press(button("Watch")) {
                    plan = Some(Plan { watch: true, ..session.retry() });
                }
            }
            &Stage::CatchingUp { progress } => {
                ui.add(dim("Playing the match so far, at full speed.").centred());
                ui.bar(progress, 22.0);
                ui.add(label(format!("{:.0}%", progress * 100.0), BODY).centred());
            }
            Stage::Searching => {
                bouncing_dots(ui, waited);
                let mode = capitalised(options.mode);
                ui.add(dim(format!("{mode} · waiting for {} s", waited.as_secs())).centred());
                if waited > PATIENCE {
                    ui.add(label("Nobody else is here yet.", BODY).centred());
                    if ui.press(button("Play a bot instead").tone(Tone::Main)) {
                        let to = Destination::Practice { networked: false };
                        plan = Some(Plan::new(to, RoomOptions { bots: 1, ..options }));
                    }
                }
            }
            _ => {
                bouncing_dots(ui, waited);
                ui.add(
                    dim(session.server.as_ref().map(ToString::to_string).unwrap_or_default())
                        .centred(),
                );
            }
        }
        let leaving = match session.stage {
            Stage::Failed(_) => ui.exit(button("Back to the menu")),
            Stage::CatchingUp { .. } => ui.leave_or_back(button("Cancel"), "Leave the match?"),
            _ => ui.exit(button("Cancel")),
        };
        if leaving {
            go.write(Go::Home);
        }
    });
    go.write_batch(plan.map(Go::To));
}

fn bouncing_dots(ui: &mut Ui, time: Duration) {
    ui.nest(row(14.0).centred().height(52.0), |ui| {
        for dot in 0..3 {
            let swell = (time.as_secs_f32() * 5.0 - dot as f32 * 0.8).sin();
            ui.add(
                row(0.0).plate(SUN, 10.0).width(20.0).height(20.0).posed(0.0, 0.9 + 0.3 * swell),
            );
        }
    });
}
