//! The room between matches: teams, readiness, the invite, and the host's controls.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::Mode;
use kickback_sim::{Command, Lobby, RoomOptions};

use super::{
    options::{self, Profile},
    roster,
    wording::{TEAMS, capitalised},
};
use crate::{
    place::Overlay,
    platform::Platform,
    session::{Destination, Go, Plan, Session},
    theme::{Tone, Ui, button, column, dim, label, palette::*, row},
    toasts::Toasts,
};

/// The host's change is shown at once, and for this long, while it goes to the room and back.
const ROUND_TRIP: Duration = Duration::from_secs(1);

/// How high the page can get, in two columns and in one. In a lower window it scrolls, so its
/// buttons come first, where they are seen.
const WHOLE_HEIGHT: [f32; 2] = [640.0, 960.0];

const NOBODY_HERE: &str = "Nobody else is here, so this is a new room. If friends are waiting for \
                           you, check the code with them: the link may be cut off.";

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
    (mut overlay, mut go): (ResMut<Overlay>, MessageWriter<Go>),
    mut asked: Local<Option<(RoomOptions, Duration)>>,
) {
    let Some(lobby) = &session.lobby else { return };
    asked.take_if(|(_, until)| time.elapsed() > *until);
    let before = asked.map_or(lobby.options, |asked| asked.0);
    let mut wanted = before;
    ui.bare_page("Lobby", column(0.0), |ui| {
        ui.card(2, |ui| {
            heading(ui, &session, &mut inviter);
            if session.plan.expects_company {
                ui.add(label(NOBODY_HERE, SMALL).color(SUN));
            }
            let low = ui.size.y < WHOLE_HEIGHT[usize::from(ui.is_narrow())];
            if low {
                actions(ui, &session, lobby, &mut go);
            }
            ui.columns(|ui, side| {
                if side == 0 {
                    TEAMS.into_iter().for_each(|team| roster::team(ui, &session, lobby, team));
                    return roster::guests_button(ui, &session, &mut overlay);
                }
                if session.seat.is_some() {
                    profile.name_field(ui);
                }
                match session.is_host() {
                    true => configure(ui, &mut wanted),
                    false => describe(ui, lobby),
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
    warn_of_empty_team(ui, session);
    ui.nest(row(10.0), |ui| {
        if ui.leave_or_back(button("Leave").width(100.0), "Leave the room?") {
            go.write(Go::Home);
        }
        let others = lobby.players.len() > 1;
        if session.is_host() && others && ui.press(button("Start now").width(130.0)) {
            session.command(Command::Start);
        }
        main_button(ui, session, if others { "Ready" } else { "Start" }, go);
    });
}

/// A player alone is not warned, since their button brings a bot.
pub(super) fn warn_of_empty_team(ui: &mut Ui, session: &Session) {
    let Some(lobby) = session.lobby.as_ref().filter(|lobby| lobby.players.len() > 1) else {
        return;
    };
    for (team, name) in TEAMS {
        if roster::team_size(lobby, team) == (0, 0) {
            let warning = format!("{name} has nobody. You would play against an empty goal.");
            ui.add(label(warning, SMALL).color(SUN).centred());
        }
    }
}

/// A spectator's way to play, while there is a free seat.
pub(super) fn sit_button(ui: &mut Ui, session: &Session) {
    if session.can_sit() && ui.press(button("Take a seat").tone(Tone::Main).grow()) {
        session.command(Command::Sit);
    }
}

/// The main button of the lobby and of the result.
pub(super) fn main_button(ui: &mut Ui, session: &Session, text: &str, go: &mut MessageWriter<Go>) {
    let Some(lobby) = &session.lobby else { return };
    if session.can_sit() {
        return sit_button(ui, session);
    }
    if session.seat.is_none() {
        return ui.add(dim("You are watching. The next match will show here.").centred().grow());
    }
    ui.start_on(text);
    let main = |shown| button(shown).id(text).tone(Tone::Main).grow();
    let alone = lobby.players.len() == 1;
    // A room starts no match without an opponent, unless its host says so.
    if alone && session.plan.is_practice() {
        if ui.press(main(text)) {
            session.command(Command::Start);
        }
    } else if alone && lobby.options.bots == 0 {
        if ui.press(main("Play a bot")) {
            play_a_bot(session, lobby, go);
        }
    } else {
        ready_button(ui, session, lobby, text);
    }
}

/// A quick match's room has no host to add a bot, so that game is played as practice.
fn play_a_bot(session: &Session, lobby: &Lobby, go: &mut MessageWriter<Go>) {
    let options = RoomOptions { bots: 1, ..lobby.options };
    if session.is_host() {
        session.command(Command::Configure(options));
        session.command(Command::Ready(true));
    } else {
        go.write(Go::To(Plan::new(Destination::Practice { networked: false }, options)));
    }
}

/// It says how many are being waited for.
fn ready_button(ui: &mut Ui, session: &Session, lobby: &Lobby, text: &str) {
    let all = lobby.players.len();
    let ready = lobby.players.iter().filter(|player| player.ready).count();
    let waiting = session.seat.and_then(|seat| lobby.player(seat)).is_some_and(|me| me.ready);
    let (shown, tone) = match ready {
        _ if waiting => (format!("Waiting {ready}/{all}"), Tone::Chosen),
        0 => (text.to_owned(), Tone::Main),
        _ => (format!("{text} {ready}/{all}"), Tone::Main),
    };
    if ui.press(button(shown).id(text).tone(tone).grow()) {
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

fn describe(ui: &mut Ui, lobby: &Lobby) {
    let options = lobby.options;
    let bots = match options.bots {
        0 => "None".into(),
        bots => format!("{bots}, {}", options.settings.bot_level),
    };
    let lines = [
        ("Mode", capitalised(options.mode)),
        ("Arena", capitalised(options.settings.arena)),
        ("Length", options::length(options.settings.seconds)),
        ("Bots", bots),
    ];
    let strict =
        (options.mode == Mode::Lockstep).then(|| ("Late input", late_input(options.strict)));
    for (name, value) in lines.into_iter().chain(strict) {
        ui.labelled(name, |ui| ui.nest(row(0.0).pad(14.0, 4.0), |ui| ui.add(label(value, BODY))));
    }
    if lobby.host.is_some() {
        ui.add(dim("The host chooses these."));
    }
}
