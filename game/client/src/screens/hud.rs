//! What lies over a match: the scoreboard, banners, and the state of the connection.

use bevy::prelude::*;
use kickback_protocol::Presence;
use kickback_sim::{Arena, Goal, Phase, TICKS_PER_SECOND, Team, View};

use super::{
    layout::{across, corner, tray},
    net_graph::NetGraph,
    panels,
    wording::{capitalised, clock},
};
use crate::{
    controls::{Capture, Hands, Vantage},
    names,
    place::{Overlay, Screen},
    scene::{Shown, team_color},
    session::Session,
    theme::{Device, Element, Layer, Ui, button, dim, label, palette::*, row},
};

/// The clock turns red with this many seconds left.
const HURRY_SECONDS: u32 = 10;
/// How long a banner takes to pop up, and how long those that mark a moment stay, in seconds.
const POP_SECONDS: f32 = 0.2;
const GO_SECONDS: f32 = 0.7;
const GOLDEN_SECONDS: f32 = 2.5;

/// When the match's phase last changed, for the banners that mark it.
#[derive(Default)]
pub(super) struct Moment {
    phase: Option<Phase>,
    after_countdown: bool,
    /// In seconds.
    age: f32,
}

/// The latest goal, and the name that it had when it was scored.
#[derive(Default)]
pub(super) struct Scorer {
    goal: Option<Goal>,
    line: String,
}

impl Scorer {
    fn follow(&mut self, view: &View, session: &Session) {
        let goal = view.status.goals.last().copied();
        if goal != self.goal {
            let names = names::at_the_controls(session.names.clone(), view);
            let line = goal.map(|goal| names::scorer(&goal, &names)).unwrap_or_default();
            *self = Scorer { goal, line };
        }
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    (session, shown, time): (Res<Session>, Res<Shown>, Res<Time<Real>>),
    (screen, hands, capture): (Res<Screen>, Res<Hands>, Res<Capture>),
    (mut overlay, mut vantage): (ResMut<Overlay>, ResMut<Vantage>),
    graph: Res<NetGraph>,
    (mut moment, mut scorer, mut hash_closed): (Local<Moment>, Local<Scorer>, Local<bool>),
) {
    if session.reconnecting {
        ui.layer(Layer::Toasts, |ui| {
            let plate = row(0.0).plate(CORAL, 14.0).raised(4.0).pad(18.0, 10.0);
            let text = label("Visit lost. Reconnecting...", BODY).color(WELL).centred();
            ui.nest(across(auto(), percent(22)), |ui| ui.nest(plate, |ui| ui.add(text)));
        });
    }
    let live = *screen == Screen::Room && *hands != Hands::Idle;
    let Some(view) = shown.view.as_ref().filter(|_| live) else { return *moment = default() };
    let clear = *overlay == Overlay::None;
    let large_hash =
        view.scene.arena == Arena::Table && panels::is_roomy(&ui) && !graph.open && !*hash_closed;
    if large_hash {
        *hash_closed = hash_panel(&mut ui, &session);
    }
    notices(&mut ui, &session);
    ui.layer(Layer::Hud, |ui| {
        scoreboard(ui, view);
        if !large_hash {
            let (link, tick, hash) = figures(&session);
            let corner = row(0.0).pinned(UiRect { top: auto(), ..UiRect::all(px(12)) });
            ui.nest(corner, |ui| chip(ui, format!("{link} · tick {tick} · {hash}"), HAZE));
        }
        if !clear {
            return;
        }
        let pointing = ui.device == Device::Touch || !capture.is_on();
        if ui.nest(corner(), |ui| pointing && ui.press(button("Menu"))) | ui.take_back() {
            *overlay = Overlay::Menu;
        }
        ui.nest(across(auto(), px(64)), |ui| match *hands {
            Hands::Watching => {
                ui.nest(row(0.0).width(340.0), |ui| camera_choice(ui, &mut vantage, &shown))
            }
            _ if *capture == Capture::AwaitingClick => chip(ui, "Click to play", CHALK),
            _ => {}
        });
    });
    moment.advance(view, time.delta_secs());
    scorer.follow(view, &session);
    if clear {
        moment.show(&mut ui, &scorer.line);
    }
}

pub(super) fn camera_choice(ui: &mut Ui, vantage: &mut Vantage, shown: &Shown) {
    let title = |vantage: Vantage| vantage.title(&shown.names);
    ui.stepper("Camera", vantage, &Vantage::all(shown), title);
}

fn chip_plate() -> Element {
    row(0.0).plate(NIGHT, 10.0).pad(12.0, 5.0)
}

fn chip(ui: &mut Ui, text: impl Into<String>, ink: Color) {
    ui.nest(chip_plate(), |ui| ui.add(label(text, SMALL).color(ink)));
}

pub(super) fn scoreboard(ui: &mut Ui, view: &View) {
    let status = &view.status;
    let cell =
        |color, width| row(0.0).plate(color, 14.0).raised(5.0).width(width).height(58.0).centred();
    let score = |ui: &mut Ui, team: Team| {
        let goals = label(status.score[team.index()].to_string(), HEADING).shadowed();
        ui.nest(cell(team_color(team), 66.0), |ui| ui.add(goals));
    };
    let time = match status.remaining {
        0 if status.score[0] == status.score[1] && status.phase != Phase::Over => {
            label("Golden\ngoal", SMALL).color(SUN).centred()
        }
        left if left <= HURRY_SECONDS * TICKS_PER_SECOND => {
            label(clock(left), HEADING).color(CORAL)
        }
        left => label(clock(left), HEADING),
    };
    ui.nest(across(px(12), auto()), |ui| {
        ui.nest(row(4.0), |ui| {
            score(ui, Team::Blue);
            ui.nest(cell(NIGHT, 116.0), |ui| ui.add(time));
            score(ui, Team::Orange);
        });
    });
}

/// The mode with the round trip, a tick, and its hash.
///
/// The tick is that of the hash, so that two windows can be compared by eye. It also changes only
/// twice a second, where the newest tick would need a new layout on every frame.
fn figures(session: &Session) -> (String, u32, String) {
    let stats = &session.stats;
    let (tick, hash) =
        stats.hash.map_or((0, "-".into()), |(tick, hash)| (tick.0, hash.to_string()));
    (format!("{} · {:.0} ms", capitalised(stats.mode), stats.rtt_ms), tick, hash)
}

/// The figures, large enough to be read across a room. Tells whether the player closed them.
fn hash_panel(ui: &mut Ui, session: &Session) -> bool {
    let (link, tick, hash) = figures(session);
    let heading = |ui: &mut Ui| ui.add(dim(link).grow());
    panels::closable(ui, "Close the hash", heading, |ui| {
        ui.add(label(format!("Tick {tick}"), HEADING));
        ui.add(label(hash, 32.0).color(MINT));
    })
}

/// Who is absent and how many watch. One notice stands for all who are absent, to stay small.
fn notices(ui: &mut Ui, session: &Session) {
    let Some(lobby) = &session.lobby else { return };
    let absent: Vec<_> =
        lobby.players.iter().filter(|player| player.presence != Presence::Here).collect();
    let absence = match absent[..] {
        [] => None,
        [player] => {
            let name = session.names[player.player_id.index()].as_deref().unwrap_or_default();
            let away = player.presence == Presence::Away;
            let state = if away { "is away" } else { "lost the connection" };
            Some(format!("{name} {state}: a bot stands in"))
        }
        _ => Some(format!("{} players are away: bots stand in", absent.len())),
    };
    let watchers = (lobby.spectators > 0).then(|| format!("{} watching", lobby.spectators));
    for (text, ink) in [(absence, SUN), (watchers, HAZE)] {
        if let Some(text) = text {
            panels::stack(ui, chip_plate(), |ui| ui.add(label(text, SMALL).color(ink)));
        }
    }
}

impl Moment {
    pub fn advance(&mut self, view: &View, seconds: f32) {
        let phase = match view.status.phase {
            Phase::KickOff(ticks) => Phase::KickOff(ticks.div_ceil(TICKS_PER_SECOND)),
            phase => phase,
        };
        self.age += seconds;
        if self.phase != Some(phase) {
            let after_countdown = matches!(self.phase, Some(Phase::KickOff(_)));
            *self = Moment { phase: Some(phase), after_countdown, age: 0.0 };
        }
    }

    pub fn show(&self, ui: &mut Ui, scorer: &str) {
        match self.phase {
            Some(Phase::KickOff(seconds)) => {
                banner(ui, &seconds.max(1).to_string(), CHALK, "", self.age)
            }
            Some(Phase::Play) if self.after_countdown && self.age < GO_SECONDS => {
                banner(ui, "GO!", SUN, "", self.age);
            }
            Some(Phase::GoldenGoal) if self.age < GOLDEN_SECONDS => {
                banner(ui, "OVERTIME", SUN, "The next goal wins", self.age);
            }
            Some(Phase::Scored(team)) => banner(ui, "GOAL!", team_color(team), scorer, self.age),
            _ => {}
        }
    }
}

/// A big word on a tilted plate, which came up `age` seconds ago.
pub(super) fn banner(ui: &mut Ui, word: &str, fill: Color, below: &str, age: f32) {
    let scale = 0.4.lerp(1.0, EaseFunction::BackOut.sample_clamped(age / POP_SECONDS));
    ui.layer(Layer::Hud, |ui| {
        ui.nest(
            across(px(if ui.is_narrow() { 200 } else { 92 }), auto()).posed(-3.0, scale),
            |ui| {
                let plate = row(0.0).plate(fill, 22.0).raised(8.0).pad(26.0, 0.0);
                let size = if ui.is_narrow() && word.len() > 5 { 60.0 } else { HUGE };
                let word = label(word, size);
                let word = if fill.luminance() > 0.5 { word.color(WELL) } else { word.shadowed() };
                ui.nest(plate, |ui| ui.add(word));
                if !below.is_empty() {
                    ui.nest(tray(), |ui| ui.add(label(below, BODY).centred()));
                }
            },
        );
    });
}
