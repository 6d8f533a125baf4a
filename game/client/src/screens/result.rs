//! The end of a match: who won, who scored, and a rematch.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::Failure;
use kickback_protocol::Hex64;
use kickback_sim::{MatchOver, Team};
use kickback_visit::Stage;

use super::{
    hud, lobby,
    wording::{TEAMS, clock},
};
use crate::{
    replay::{ListedGoal, Playback, Recordings},
    scene::team_color,
    session::{Go, Session},
    theme::{Tone, Ui, button, column, dim, font, label, palette::*, row},
};

/// The buttons wait this long, so that a last jump or kick does not press one.
const FINAL_WHISTLE: Duration = Duration::from_millis(1200);
/// How high the page is without its goals, and how much each adds, in units of layout. In a lower
/// window it scrolls, so the buttons come before the goals.
const HEIGHTS: (f32, f32) = (400.0, 28.0);

/// The match whose result the player has put away to see the lobby.
#[derive(Resource, Default)]
pub(super) struct Dismissed(Option<Hex64>);

impl Dismissed {
    pub fn covers(&self, session: &Session) -> bool {
        // The result is where the loss of the room is told.
        session.failure.is_none() && self.0 == session.game.as_ref().map(|game| game.match_id)
    }
}

/// The goals of the match that last ended.
#[derive(Default)]
pub(super) struct Scoresheet {
    match_id: Option<Hex64>,
    goals: Vec<ListedGoal>,
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    session: Res<Session>,
    (mut dismissed, recordings): (ResMut<Dismissed>, Res<Recordings>),
    mut commands: Commands,
    mut go: MessageWriter<Go>,
    mut sheet: Local<Scoresheet>,
) {
    let (Stage::Over(over), Some(game)) = (&session.stage, &session.game) else { return };
    if session.stage_age < FINAL_WHISTLE && over.void.is_none() {
        return hud::banner(&mut ui, "FULL TIME", CHALK, "", session.stage_age.as_secs_f32());
    }
    if sheet.match_id != Some(game.match_id) {
        let goals = recordings.final_goals(game.match_id, over.score);
        let match_id = goals.is_some().then_some(game.match_id);
        *sheet = Scoresheet { match_id, goals: goals.unwrap_or_default() };
    }
    let goals = &sheet.goals[..];
    let longest = f32::from(over.score[0].max(over.score[1]));
    let low = ui.size.y < HEIGHTS.0 + HEIGHTS.1 * longest;
    ui.bare_page("Result", column(0.0), |ui| {
        ui.card(1, |ui| {
            outcome(ui, over, game.player_id.map(Team::of));
            if !low {
                list_goals(ui, goals);
            }
            match &session.failure {
                Some(failure) => offer_retry(ui, failure, &session, &mut go),
                None => {
                    lobby::warn_of_empty_team(ui, &session);
                    ui.nest(row(0.0), |ui| lobby::main_button(ui, &session, "Rematch", &mut go));
                }
            }
            ui.nest(row(10.0), |ui| {
                if !goals.is_empty() && ui.press(button("Goals again").width(160.0)) {
                    commands.queue(Playback::open(recordings.latest(), true));
                }
                let in_room = session.failure.is_none();
                if in_room && ui.exit(button("Lobby").grow()) {
                    dismissed.0 = Some(game.match_id);
                }
                let leave = button("Leave").grow();
                let leaving =
                    if in_room { ui.leave(leave, "Leave the room?") } else { ui.exit(leave) };
                if leaving {
                    go.write(Go::Home);
                }
            });
            if low {
                list_goals(ui, goals);
            }
        });
    });
}

fn outcome(ui: &mut Ui, over: &MatchOver, mine: Option<Team>) {
    let (verdict, color) = verdict(over, mine);
    ui.add(label(verdict, HEADING).color(color).centred());
    match &over.void {
        Some(why) => ui.add(dim(font::drawable(why)).centred()),
        None if !over.verified => ui.add(dim("The server did not check this result.").centred()),
        None => {}
    }
    each_team(ui, |ui, team| {
        let plate = row(0.0).plate(team_color(team), 16.0).raised(6.0).centred();
        ui.nest(plate, |ui| ui.add(label(over.score[team.index()].to_string(), HUGE).shadowed()));
    });
}

fn offer_retry(ui: &mut Ui, failure: &Failure, session: &Session, go: &mut MessageWriter<Go>) {
    ui.add(label(font::drawable(&failure.to_string()), BODY).color(CORAL).centred());
    if ui.press(button("Retry").tone(Tone::Main)) {
        go.write(Go::To(session.retry()));
    }
}

fn verdict(over: &MatchOver, mine: Option<Team>) -> (String, Color) {
    let ahead = |team: Team| over.score[team.index()] > over.score[team.other().index()];
    match TEAMS.into_iter().find(|team| ahead(team.0)) {
        _ if over.void.is_some() => ("No result".into(), CORAL),
        Some((team, _)) if Some(team) == mine => ("You win!".into(), SUN),
        Some((team, name)) => (format!("{name} wins"), team_color(team)),
        None => ("A draw".into(), CHALK),
    }
}

fn list_goals(ui: &mut Ui, goals: &[ListedGoal]) {
    if goals.is_empty() {
        return;
    }
    each_team(ui, |ui, team| {
        for listed in goals.iter().filter(|listed| listed.goal.team == team) {
            ui.nest(row(8.0), |ui| {
                ui.add(label(clock(listed.clock), SMALL).color(team_color(team)));
                ui.add(label(&listed.scorer, SMALL).grow());
            });
        }
    });
}

/// Two columns, side by side.
fn each_team(ui: &mut Ui, mut describe: impl FnMut(&mut Ui, Team)) {
    ui.nest(row(10.0).style(|node| node.align_items = AlignItems::Stretch), |ui| {
        for (team, _) in TEAMS {
            ui.nest(column(6.0).grow(), |ui| describe(ui, team));
        }
    });
}
