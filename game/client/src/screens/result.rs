//! The end of a match: who won, who scored, and a rematch.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::Stage;
use kickback_protocol::{Hex64, MatchOver, Team};
use kickback_sim::Goal;

use super::{TEAMS, clock, hud, lobby};
use crate::{
    names::{self, Names},
    replay::{Playback, Recordings},
    scene::{Shown, team_color},
    session::{Go, Session},
    theme::{Ui, button, column, dim, font, label, palette::*, row},
};

/// The buttons wait this long, so that a last jump or kick does not press one.
const FINAL_WHISTLE: Duration = Duration::from_millis(1200);
/// A team's list shows its last goals, up to this many.
const MAX_LISTED: usize = 8;

/// The match whose result the player has put away to see the lobby.
#[derive(Resource, Default)]
pub(super) struct Dismissed(Option<Hex64>);

impl Dismissed {
    pub fn covers(&self, session: &Session) -> bool {
        self.0 == session.game.as_ref().map(|game| game.match_id)
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (session, shown): (Res<Session>, Res<Shown>),
    (mut dismissed, recordings): (ResMut<Dismissed>, Res<Recordings>),
    mut commands: Commands,
    mut go: MessageWriter<Go>,
) {
    let (Stage::Over(over), Some(game)) = (&session.stage, &session.game) else { return };
    if session.stage_age < FINAL_WHISTLE && over.void.is_none() {
        return hud::banner(&mut ui, "FULL TIME", CHALK, "", session.stage_age.as_secs_f32());
    }
    let goals = shown.view.as_ref().map_or(&[][..], |view| &view.status.goals);
    ui.bare_page("Result", column(0.0), |ui| {
        ui.card(1, |ui| {
            let (verdict, color) = verdict(over, game.player_id.map(|seat| seat.team()));
            ui.add(label(verdict, HEADING).color(color).centred());
            if let Some(why) = &over.void {
                ui.add(dim(font::drawable(why)).centred());
            }
            ui.nest(row(10.0).style(|node| node.align_items = AlignItems::Stretch), |ui| {
                for (team, _) in TEAMS {
                    ui.nest(column(6.0).grow(), |ui| tally(ui, team, over, goals, &session.names));
                }
            });
            ui.nest(row(0.0), |ui| lobby::ready_button(ui, &session, "Rematch"));
            ui.nest(row(10.0), |ui| {
                if !goals.is_empty() && ui.press(button("Goals again").width(160.0)) {
                    commands.queue(Playback::open(recordings.latest(), true));
                }
                if ui.exit(button("Lobby").grow()) {
                    dismissed.0 = Some(game.match_id);
                }
                if ui.leave(button("Leave").grow(), "Leave the room?") {
                    go.write(Go::Home);
                }
            });
        });
    });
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

fn tally(ui: &mut Ui, team: Team, over: &MatchOver, goals: &[Goal], names: &Names) {
    let plate = row(0.0).plate(team_color(team), 16.0).raised(6.0).centred();
    ui.nest(plate, |ui| ui.add(label(over.score[team.index()].to_string(), HUGE).shadowed()));
    let goals: Vec<_> = goals.iter().filter(|goal| goal.team == team).collect();
    for goal in &goals[goals.len().saturating_sub(MAX_LISTED)..] {
        ui.nest(row(8.0), |ui| {
            ui.add(label(clock(goal.tick.0), SMALL).color(HAZE));
            ui.add(label(scorer(goal, names), SMALL).grow());
        });
    }
}

/// Who gets the credit, or the blame.
pub(super) fn scorer(goal: &Goal, names: &Names) -> String {
    let Some(seat) = goal.scorer else { return "It just rolled in".into() };
    let name = names[seat.index()].clone().unwrap_or_else(|| names::bot(seat));
    if seat.team() == goal.team { name } else { format!("{name}, own goal") }
}
