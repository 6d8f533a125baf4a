//! The menu that Escape opens in a match. The match goes on behind it.

use bevy::prelude::*;

use super::{
    Overlay,
    lobby::{self, Inviter},
    net_graph::NetGraph,
};
use crate::{
    session::{Go, Session},
    theme::{Tone, Ui, button, column, dim, palette::*, row},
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
            ui.nest(column(0.0).plate(WELL, 14.0).pad(14.0, 4.0), |ui| {
                lobby
                    .players
                    .iter()
                    .for_each(|player| lobby::player_line(ui, &session, lobby, player));
            });
        }
        if ui.leave(button("Leave the match"), "Leave the match?") {
            go.write(Go::Home);
        }
    });
}
