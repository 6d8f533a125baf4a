//! The room between matches: teams, readiness, the invite, and the host's controls.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::{
    Command, Lobby, MAX_SEATS, Mode, Player, Presence, RoomOptions, Seat, Team,
};

use super::{
    TEAMS, Toasts, capitalised,
    options::{self, Profile},
};
use crate::{
    platform::Platform,
    scene::team_color,
    session::{Go, Session},
    theme::{Tone, Ui, button, column, dim, label, palette::*, row},
};

/// The host's change is shown at once, and for this long, while it goes to the room and back.
const ROUND_TRIP: Duration = Duration::from_secs(1);

/// How high the page can get, in two columns and in one. In a lower window it scrolls, so its
/// buttons come first, where they are seen.
const WHOLE_HEIGHT: [f32; 2] = [640.0, 960.0];

/// Puts a room's link on the clipboard.
#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Inviter<'w> {
    platform: Res<'w, Platform>,
    clipboard: ResMut<'w, Clipboard>,
    toasts: ResMut<'w, Toasts>,
}

impl Inviter<'_> {
    pub fn copy(&mut self, link: &str) {
        if !self.platform.has_clipboard() {
            self.platform.ask("Copy this link and send it to your friends", link);
        } else if let Err(error) = self.clipboard.set_text(link) {
            self.toasts.trouble(format!("The invite was not copied: {error}. It is {link}"));
        } else {
            let local = link.starts_with(&ServerUrl::default().to_string());
            let reach = if local { ", which works on this machine only" } else { "" };
            self.toasts.tell(format!("Copied {link}{reach}"));
        }
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (session, time): (Res<Session>, Res<Time<Real>>),
    (mut profile, mut inviter): (Profile, Inviter),
    mut go: MessageWriter<Go>,
    mut asked: Local<Option<(RoomOptions, Duration)>>,
) {
    let Some(lobby) = &session.lobby else { return };
    asked.take_if(|(_, until)| time.elapsed() > *until);
    let before = asked.map_or(lobby.options, |asked| asked.0);
    let mut wanted = before;
    ui.bare_page("Lobby", column(0.0), |ui| {
        ui.card(2, |ui| {
            heading(ui, &session, &mut inviter);
            let low = ui.size.y < WHOLE_HEIGHT[usize::from(ui.is_narrow())];
            if low {
                actions(ui, &session, lobby, &mut go);
            }
            ui.columns(|ui, side| {
                if side == 0 {
                    return TEAMS.into_iter().for_each(|team| roster(ui, &session, lobby, team));
                }
                if session.seat.is_some() {
                    profile.name_field(ui);
                }
                match session.is_host() {
                    true => configure(ui, &mut wanted),
                    false => describe(ui, lobby.options),
                }
            });
            if !low {
                actions(ui, &session, lobby, &mut go);
            }
        });
    });
    if wanted != before {
        session.command(Command::Configure(wanted));
        *asked = Some((wanted, time.elapsed() + ROUND_TRIP));
    }
}

fn actions(ui: &mut Ui, session: &Session, lobby: &Lobby, go: &mut MessageWriter<Go>) {
    ui.nest(row(10.0), |ui| {
        if ui.leave_or_back(button("Leave").width(100.0), "Leave the room?") {
            go.write(Go::Home);
        }
        let others = lobby.players.len() > 1;
        if session.is_host() && others && ui.press(button("Start now").width(130.0)) {
            session.command(Command::Start);
        }
        ready_button(ui, session, if others { "Ready" } else { "Start" });
    });
}

/// The main button of the lobby and of the result, which says who is being waited for.
pub(super) fn ready_button(ui: &mut Ui, session: &Session, text: &str) {
    let players = session.lobby.iter().flat_map(|lobby| &lobby.players);
    if session.seat.is_none() {
        return ui.add(dim("You are watching. The next match will show here.").centred().grow());
    }
    let (ready, all) =
        (players.clone().filter(|player| player.ready).count(), players.clone().count());
    // A room starts no match without an opponent.
    let lonely = session
        .lobby
        .as_ref()
        .map(|lobby| lobby.options)
        .filter(|options| all == 1 && options.bots == 0);
    let waiting =
        players.clone().any(|player| player.ready && Some(player.player_id) == session.seat)
            && lonely.is_none();
    let shown = match ready {
        _ if lonely.is_some() => "Play a bot".to_owned(),
        _ if waiting => format!("Waiting {ready}/{all}"),
        0 => text.to_owned(),
        _ => format!("{text} {ready}/{all}"),
    };
    ui.start_on(text);
    let tone = if waiting { Tone::Chosen } else { Tone::Main };
    if ui.press(button(shown).id(text).tone(tone).grow()) {
        if let Some(options) = lonely {
            session.command(Command::Configure(RoomOptions { bots: 1, ..options }));
        }
        session.command(Command::Ready(!waiting));
    }
}

fn heading(ui: &mut Ui, session: &Session, inviter: &mut Inviter) {
    let (Some(code), Some(link)) = (&session.code, session.invite()) else {
        return ui.add(label("Practice", HEADING));
    };
    ui.nest(row(10.0), |ui| {
        ui.nest(column(0.0).grow(), |ui| {
            let watching = match session.lobby.as_ref().map_or(0, |lobby| lobby.spectators) {
                0 => String::new(),
                count => format!(" · {count} watching"),
            };
            ui.add(dim(format!("Room code{watching}")));
            ui.add(label(code.as_str(), HEADING).color(SUN));
        });
        if ui.press(button("Copy invite").width(150.0)) {
            inviter.copy(&link);
        }
    });
}

fn roster(ui: &mut Ui, session: &Session, lobby: &Lobby, (team, name): (Team, &str)) {
    let free = Seat::ALL.into_iter().filter(|&seat| lobby.player(seat).is_none());
    let bots = free.take(lobby.options.bots.into()).filter(|seat| seat.team() == team).count();
    let players: Vec<_> =
        lobby.players.iter().filter(|player| player.player_id.team() == team).collect();
    ui.nest(column(0.0).plate(WELL, 14.0), |ui| {
        ui.nest(row(8.0).plate(team_color(team), 14.0).height(44.0).pad(6.0, 0.0), |ui| {
            ui.add(label(name, BODY).color(WELL).grow().style(|node| node.margin.left = px(8)));
            let elsewhere = session.seat.is_some_and(|seat| seat.team() != team);
            if elsewhere
                && players.len() < MAX_SEATS / 2
                && ui.press(button(format!("Join {name}")).tone(Tone::Small))
            {
                session.command(Command::Team(team));
            }
        });
        let list = column(0.0).pad(14.0, 4.0).style(|node| node.min_height = px(88));
        ui.nest(list, |ui| {
            players.iter().for_each(|player| player_line(ui, session, lobby, player));
            let rest = match bots {
                0 if players.is_empty() => "Nobody yet".into(),
                0 => return,
                1 => "1 bot".into(),
                _ => format!("{bots} bots"),
            };
            ui.nest(row(0.0).height(40.0), |ui| ui.add(label(rest, BODY).color(HAZE)));
        });
    });
}

/// One player, with their state and, for the host, a way to remove them.
pub(super) fn player_line(ui: &mut Ui, session: &Session, lobby: &Lobby, player: &Player) {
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

fn configure(ui: &mut Ui, options: &mut RoomOptions) {
    options::mode_and_arena(ui, options);
    options::length_and_bots(ui, options);
    if options.mode == Mode::Lockstep {
        ui.choice("Late input", &mut options.strict, &[false, true], late_input);
    }
}

fn late_input(strict: bool) -> String {
    if strict { "Wait (strict)" } else { "Play on" }.into()
}

fn describe(ui: &mut Ui, options: RoomOptions) {
    let bots = match options.bots {
        0 => "None".into(),
        bots => format!("{bots}, {}", options.bot_level),
    };
    let lines = [
        ("Mode", capitalised(options.mode)),
        ("Arena", capitalised(options.arena)),
        ("Length", options::length(options.seconds)),
        ("Bots", bots),
    ];
    let strict =
        (options.mode == Mode::Lockstep).then(|| ("Late input", late_input(options.strict)));
    for (name, value) in lines.into_iter().chain(strict) {
        ui.labelled(name, |ui| ui.nest(row(0.0).pad(14.0, 4.0), |ui| ui.add(label(value, BODY))));
    }
    ui.add(dim("The host chooses these."));
}
