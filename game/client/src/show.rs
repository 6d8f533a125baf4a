//! Picks what the scene draws, and from where: a replay, the room's match, or bots behind the menus.

use std::time::Duration;

use bevy::prelude::*;
use kickback_sim::{Arena, BotLevel, Event, Phase, SEATS, Step, TICK, View};
use kickback_visit::Stage;

use crate::{
    controls::{Hands, Vantage},
    names, platform,
    replay::Playback,
    scene::{CameraMode, Graphics, Rig, Shown},
    schedule::UpdateSystems,
    session::{Choices, Session},
    settings::Settings,
};

/// The backdrop slows down rather than take more of a slow frame than this many ticks.
const MAX_BACKDROP_TICKS: u32 = 6;

/// A match of four bots, which nobody is watching closely.
struct Backdrop {
    world: kickback_sim::World,
    /// The last two ticks.
    views: [View; 2],
    behind: Duration,
}

impl Backdrop {
    fn new(arena: Arena) -> Backdrop {
        let settings = kickback_sim::Settings::new(arena, platform::entropy());
        let mut world = kickback_sim::World::new(settings);
        let events = SEATS[..4].iter().map(|&seat| Event::SeatAbsent(seat, BotLevel::Hard));
        world.step(&Step { events: events.collect(), ..default() });
        Backdrop { views: [world.view(), world.view()], world, behind: Duration::ZERO }
    }

    fn advance(&mut self, by: Duration) -> View {
        self.behind = (self.behind + by).min(TICK * MAX_BACKDROP_TICKS);
        while self.behind >= TICK {
            self.behind -= TICK;
            self.world.step(&Step::default());
            self.views = [self.world.view(), self.views[0].clone()];
        }
        let view = self.views[1].blend(&self.views[0], self.behind.div_duration_f32(TICK));
        // Menus are quiet.
        View { effects: Vec::new(), ..view }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (show_world, aim_camera).chain().in_set(UpdateSystems::Show));
}

fn show_world(
    mut shown: ResMut<Shown>,
    session: Option<Res<Session>>,
    (choices, graphics, time): (Res<Choices>, Res<Graphics>, Res<Time<Real>>),
    playback: Option<ResMut<Playback>>,
    mut backdrop: Local<Option<Backdrop>>,
) {
    if let Some(mut playback) = playback {
        let (view, names) = (playback.view.take(), playback.names());
        let names = view.as_ref().map(|view| names::with_bots(names, view)).unwrap_or_default();
        *shown = Shown { view, names, ..default() };
        return;
    }
    let session = session.as_deref();
    if let Some(session) =
        session.filter(|session| matches!(session.stage, Stage::Playing | Stage::Over(_)))
        && let Some(view) = session.connection.view()
    {
        // Once the match is over, players change seats, and its characters are nobody's.
        let (mine, names) = match session.stage {
            Stage::Playing => (session.seat, names::with_bots(session.names.clone(), &view)),
            _ => default(),
        };
        *shown = Shown { view: Some(view), mine, names, ..default() };
        return;
    }
    let lobby = session.and_then(|session| session.lobby.as_ref());
    let arena = lobby.map_or(choices.options.settings.arena, |lobby| lobby.options.settings.arena);
    backdrop.take_if(|Backdrop { views: [view, _], .. }| {
        view.scene.arena != arena || view.status.phase == Phase::Over
    });
    let view = graphics
        .draw
        .then(|| backdrop.get_or_insert_with(|| Backdrop::new(arena)).advance(time.delta()));
    let busy = session.is_some_and(|session| matches!(session.stage, Stage::CatchingUp { .. }));
    *shown = Shown { view, busy, ..default() };
}

fn aim_camera(
    (hands, vantage, settings): (Res<Hands>, Res<Vantage>, Res<Settings>),
    mut shown: ResMut<Shown>,
    mut rig: ResMut<Rig>,
) {
    (rig.mode, shown.focus) = match (*hands, *vantage) {
        (Hands::Idle, _) => (CameraMode::Orbit, None),
        (Hands::Playing, _) if shown.on_table() => (CameraMode::Overview, shown.mine),
        (Hands::Playing, _) if settings.ball_camera => (CameraMode::BallLock, shown.mine),
        (Hands::Playing, _) => (CameraMode::Follow, shown.mine),
        (Hands::Watching, Vantage::Ball) => (CameraMode::Follow, None),
        (Hands::Watching, Vantage::Player(seat)) => (CameraMode::BallLock, Some(seat)),
        (Hands::Watching, Vantage::Overview) => (CameraMode::Overview, None),
        (Hands::Watching, Vantage::Free) => (CameraMode::Free, None),
    };
}
