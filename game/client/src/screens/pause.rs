//! The menu that Escape opens in a match. The match goes on behind it.

use bevy::prelude::*;

use super::{
    lobby::{self, Inviter},
    net_graph::NetGraph,
    roster,
};
use crate::{
    place::Overlay,
    session::{Go, Session},
    theme::{Tone, Ui, button, dim, row},
};

pub(super) fn show(
    mut ui: ResMut<Ui>,
    session: If<Res<Session>>,
    (mut overlay, mut graph): (ResMut<Overlay>, ResMut<NetGraph>),
    mut inviter: Inviter,
    mut go: MessageWriter<Go>,
) {
    ui.page("Menu", 1, |ui| {
        ui.add(dim("The match goes on while you are here.").centred());
        if ui.exit(button("Resume").tone(Tone::Main)) || ui.clicked_outside() {
            *overlay = Overlay::None;
        }
        ui.nest(row(10.0), |ui| {
            if ui.press(button("Controls").grow()) {
                *overlay = Overlay::Help;
            }
            if ui.press(button("Settings").grow()) {
                *overlay = Overlay::Settings;
            }
        });
        ui.nest(row(10.0), |ui| {
            graph.open ^= ui.press(button("Net graph").grow());
            if let Some(link) = session.invite()
                && ui.press(button("Copy invite").grow())
            {
                inviter.copy(&link);
            }
        });
        if let Some(lobby) = session.lobby.as_ref().filter(|_| !session.plan.is_practice()) {
            roster::in_match(ui, &session, lobby);
            roster::guests_button(ui, &session, &mut overlay);
        }
        if session.can_sit() {
            ui.nest(row(0.0), |ui| lobby::sit_button(ui, &session));
        }
        if ui.leave(button("Leave the match"), "Leave the match?") {
            go.write(Go::Home);
        }
    });
}
