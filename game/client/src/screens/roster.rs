//! Who is in the room: the two teams, and for the host, the spectators and those who were removed.

use bevy::prelude::*;
use kickback_protocol::{Guest, Player, Presence};
use kickback_sim::{Command, Lobby, SEAT_COUNT, Team};

use super::wording::TEAMS;
use crate::{
    names,
    place::Overlay,
    scene::team_color,
    session::Session,
    theme::{Tone, Ui, button, column, dim, label, palette::*, row},
};

/// How many players and how many bots `team` would have, if the match started now.
pub(super) fn team_size(lobby: &Lobby, team: Team) -> (usize, usize) {
    let taken = || lobby.players.iter().map(|player| player.player_id);
    let bots = lobby.options.bot_seats(taken());
    let players = taken().filter(|&seat| Team::of(seat) == team).count();
    (players, bots.iter().filter(|&&seat| Team::of(seat) == team).count())
}

/// A team between matches, with a way to join it.
pub(super) fn team(ui: &mut Ui, session: &Session, lobby: &Lobby, (team, name): (Team, &str)) {
    let (players, bots) = team_size(lobby, team);
    let teams_are_fixed = session.code.as_ref().is_some_and(|code| code.is_quick());
    let elsewhere = session.seat.is_some_and(|seat| Team::of(seat) != team);
    let may_join = elsewhere && !teams_are_fixed && players < SEAT_COUNT / 2;
    ui.nest(column(0.0).plate(WELL, 14.0), |ui| {
        ui.nest(row(8.0).plate(team_color(team), 14.0).height(44.0).pad(6.0, 0.0), |ui| {
            ui.add(label(name, BODY).color(WELL).grow().style(|node| node.margin.left = px(8)));
            if may_join && ui.press(button(format!("Join {name}")).tone(Tone::Small)) {
                session.command(Command::Team(team.name().into()));
            }
        });
        let list = column(0.0).pad(14.0, 4.0).style(|node| node.min_height = px(88));
        ui.nest(list, |ui| {
            members(lobby, team).for_each(|player| player_line(ui, session, lobby, player));
            let rest = match bots {
                0 if players == 0 => "Nobody yet".into(),
                0 => return,
                1 => "1 bot".into(),
                _ => format!("{bots} bots"),
            };
            ui.nest(row(0.0).height(40.0), |ui| ui.add(label(rest, BODY).color(HAZE)));
        });
    });
}

/// The players of a running match, by team.
pub(super) fn in_match(ui: &mut Ui, session: &Session, lobby: &Lobby) {
    ui.nest(column(0.0).plate(WELL, 14.0).pad(14.0, 8.0), |ui| {
        for (team, name) in TEAMS {
            if members(lobby, team).next().is_some() {
                ui.add(label(name, SMALL).color(team_color(team)));
            }
            members(lobby, team).for_each(|player| player_line(ui, session, lobby, player));
        }
    });
}

fn members(lobby: &Lobby, team: Team) -> impl Iterator<Item = &Player> {
    lobby.players.iter().filter(move |player| Team::of(player.player_id) == team)
}

/// One player, with their state and, for the host, a way to remove them.
fn player_line(ui: &mut Ui, session: &Session, lobby: &Lobby, player: &Player) {
    let seat = player.player_id;
    let mine = session.seat == Some(seat);
    ui.nest(row(8.0).height(40.0), |ui| {
        ui.nest(row(6.0).grow(), |ui| {
            let name = session.names[seat.index()].clone().unwrap_or_default();
            ui.add(label(name, BODY).color(if mine { SUN } else { CHALK }));
            ui.add(label(if lobby.host == Some(seat) { "host" } else { "" }, SMALL).color(HAZE));
        });
        let (state, color) = match player.presence {
            Presence::Here if player.ready => ("✓ ready", MINT),
            Presence::Here => ("", HAZE),
            Presence::Away => ("away", SUN),
            Presence::Gone => ("gone", CORAL),
        };
        ui.add(label(state, SMALL).color(color));
        ui.add(label(format!("{} ms", player.ping_ms), SMALL).color(HAZE));
        let remove = button("×").id(format!("Remove {seat}")).tone(Tone::Small).width(36.0);
        if session.is_host() && !mine && ui.press(remove) {
            session.command(Command::Remove(seat));
        }
    });
}

/// The host's way to the page of guests, while there are any.
pub(super) fn guests_button(ui: &mut Ui, session: &Session, overlay: &mut Overlay) {
    let (watching, removed) = (session.guests.watching.len(), session.guests.removed.len());
    let text = match (watching, removed) {
        (0, 0) => return,
        (_, 0) => format!("{watching} watching"),
        (0, _) => format!("{removed} removed"),
        _ => format!("{watching} watching, {removed} removed"),
    };
    if session.is_host() && ui.press(button(text).id("Guests")) {
        *overlay = Overlay::Guests;
    }
}

pub(super) fn show_guests(
    mut ui: ResMut<Ui>,
    session: If<Res<Session>>,
    mut overlay: ResMut<Overlay>,
) {
    ui.page("Guests", 1, |ui| {
        if ui.exit(button("Done").tone(Tone::Main)) || !session.is_host() {
            *overlay = Overlay::None;
        }
        if let Some(guest) = guest_list(ui, "Removed", &session.guests.removed, "Let back in") {
            session.command(Command::Readmit(guest.id));
        }
        if let Some(guest) = guest_list(ui, "Watching", &session.guests.watching, "Remove") {
            session.command(Command::RemoveSpectator(guest.id));
        }
    });
}

/// Tells whose button was pressed.
fn guest_list<'a>(ui: &mut Ui, title: &str, guests: &'a [Guest], verb: &str) -> Option<&'a Guest> {
    let mut chosen = None;
    ui.add(dim(format!("{title}: {}", guests.len())));
    for guest in guests {
        ui.nest(row(8.0).plate(WELL, 14.0).pad(14.0, 4.0), |ui| {
            ui.add(label(names::legible(&guest.name), BODY).grow());
            let id = format!("{verb} guest {}", guest.id.0);
            if ui.press(button(verb).id(id).tone(Tone::Small)) {
                chosen = Some(guest);
            }
        });
    }
    chosen
}
