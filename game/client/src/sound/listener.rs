//! Decides what is heard: the view's effects, from where they happen, and the referee.

use bevy::prelude::*;
use kickback_protocol::{Seat, Tick};
use kickback_sim::{Arena, Effect, EffectKind, Phase, Role, Status, TICKS_PER_SECOND, Team, View};

use super::{Cue, Play, Sound};
use crate::scene::{CameraMode, Rig, Shown};

/// At this distance from the listener, in metres, a sound is half as loud.
const HALF_LOUD_RANGE: f32 = 14.0;
/// Only the loudest of a frame's effects are played, or a collapse would drown the rest.
const MAX_EFFECTS: usize = 4;
/// A view that is further on than this was sought or caught up to, and the referee keeps quiet.
const MAX_STRIDE: u32 = 2 * TICKS_PER_SECOND;
/// The end of regular time is counted down from here, in seconds.
const LAST_SECONDS: u32 = 5;

/// What the referee goes by.
#[derive(Clone, Copy)]
pub struct Moment {
    tick: Tick,
    phase: Phase,
    /// The second that a countdown shows.
    count: Option<u32>,
    mine: Option<Seat>,
}

pub fn listen(
    mut last: Local<Option<Moment>>,
    mut cues: MessageReader<Cue>,
    mut plays: MessageWriter<Play>,
    shown: Res<Shown>,
    rig: Res<Rig>,
) {
    plays.write_batch(cues.read().map(|&cue| Sound::Menu(cue).into()));
    // A match that merely runs behind a menu is silent. Its end is still called: a nearby room
    // announces the result before any frame has shown the last tick.
    let played = last.is_some_and(|last| last.mine.is_some());
    let view = shown.view.as_ref().filter(|view| {
        rig.mode != CameraMode::Orbit || (played && view.status.phase == Phase::Over)
    });
    let now = view.map(|view| Moment::of(view, shown.mine));
    let before = std::mem::replace(&mut *last, now);
    let Some((view, now)) = view.zip(now) else { return };
    plays.write_batch(call(before, now, &view.status).map(Play::from));

    let mut heard: Vec<_> = view.effects.iter().map(|effect| hear(effect, view, &rig)).collect();
    heard.sort_by(|a, b| (b.gains[0] + b.gains[1]).total_cmp(&(a.gains[0] + a.gains[1])));
    plays.write_batch(heard.into_iter().take(MAX_EFFECTS));
}

impl Moment {
    fn of(view: &View, mine: Option<Seat>) -> Moment {
        let seconds = |ticks: u32| ticks.div_ceil(TICKS_PER_SECOND);
        let Status { phase, remaining, .. } = view.status;
        let count = match phase {
            Phase::KickOff(left) => Some(seconds(left)),
            Phase::Play => Some(seconds(remaining)).filter(|&left| left <= LAST_SECONDS),
            _ => None,
        };
        Moment { tick: view.tick, phase, count: count.filter(|&left| left > 0), mine }
    }
}

/// What the referee does on going from one moment to the next.
fn call(before: Option<Moment>, now: Moment, status: &Status) -> Option<Sound> {
    let counting = matches!(now.phase, Phase::KickOff(_));
    let Some(before) = before else { return counting.then_some(Sound::Count) };
    if now.tick > before.tick + MAX_STRIDE || now.tick + MAX_STRIDE < before.tick {
        return None;
    }
    let lost = before
        .mine
        .map(Team::of)
        .is_some_and(|team| status.score[team.index()] < status.score[team.other().index()]);
    match (before.phase, now.phase) {
        (Phase::Over, Phase::Over) => None,
        (_, Phase::Over) => Some(if lost { Sound::Defeat } else { Sound::Victory }),
        (Phase::KickOff(_), Phase::Play | Phase::GoldenGoal) => Some(Sound::Whistle),
        (Phase::Play, Phase::GoldenGoal) => Some(Sound::Alarm),
        _ => (now.count.is_some() && now.count != before.count).then_some(Sound::Count),
    }
}

fn hear(effect: &Effect, view: &View, rig: &Rig) -> Play {
    let on_table = view.scene.arena == Arena::Table;
    let force = 0.3 + 0.7 * effect.strength.clamp(0.0, 1.0);
    let (sound, gain) = match effect.kind {
        EffectKind::Goal(_) => return if on_table { Sound::Pocket } else { Sound::Goal }.into(),
        EffectKind::Jump(_) => (Sound::Jump, 0.8),
        EffectKind::Land(_) => (Sound::Thud, force),
        EffectKind::Dash(_) => (Sound::Whoosh, 0.8),
        EffectKind::Kick(_) => (Sound::Kick, 1.0),
        EffectKind::Impact(_) if on_table => (Sound::Click, force),
        EffectKind::Impact(body) => {
            match view.scene.moving.get(usize::from(body)).map(|it| it.role) {
                Some(Role::Ball) => (Sound::Bounce, force),
                Some(Role::Crate) => (Sound::Knock, force * 0.8),
                _ => (Sound::Thud, force),
            }
        }
    };
    let offset = Vec3::from(effect.position) - rig.ear();
    let gain = gain / (1.0 + offset.length() / HALF_LOUD_RANGE);
    let to_right = offset.xz().dot(rig.right()) / (offset.length() + 4.0);
    // Each place has a pitch of its own, so that no two knocks are alike.
    let speed = 1.0 + 0.1 * (effect.position.iter().sum::<f32>() * 37.0).sin();
    Play {
        sound,
        gains: [-to_right, to_right].map(|side| gain * (1.0 + side * 0.8).min(1.0)),
        speed,
    }
}

#[cfg(test)]
mod tests {
    use kickback_sim::World;
    use kickback_sim::{Event, Settings, Step};

    use super::*;

    fn app(mode: CameraMode) -> App {
        let mut app = App::new();
        app.add_message::<Cue>().add_message::<Play>().add_systems(Update, listen);
        app.init_resource::<Rig>().world_mut().resource_mut::<Rig>().mode = mode;
        app
    }

    fn show(app: &mut App, view: View) -> Vec<Play> {
        app.insert_resource(Shown { view: Some(view), ..default() }).update();
        app.world_mut().resource_mut::<Messages<Play>>().drain().collect()
    }

    /// Each tick of a goalless match of two seconds is shown three times, as on a fast screen.
    fn calls(mode: CameraMode) -> Vec<Sound> {
        let mut app = app(mode);
        let mut world = World::new(Settings { seconds: 2, ..Settings::new(Arena::Pitch, 1) });
        world.step(&Step { events: vec![Event::SeatTaken(Seat(0))], ..default() });
        let mut calls = Vec::new();
        for _ in 0..6 * TICKS_PER_SECOND {
            world.step(&Step::default());
            for _ in 0..3 {
                calls.extend(show(&mut app, View { effects: Vec::new(), ..world.view() }));
            }
        }
        calls.iter().map(|play| play.sound).collect()
    }

    #[test]
    fn the_referee_makes_each_call_once() {
        use Sound::{Alarm, Count, Whistle};
        assert_eq!(calls(CameraMode::Follow), [Count, Count, Count, Whistle, Count, Alarm]);
    }

    #[test]
    fn a_match_behind_a_menu_is_silent() {
        assert_eq!(calls(CameraMode::Orbit), []);
    }

    #[test]
    fn the_end_is_called_even_if_the_result_is_up_by_its_first_frame() {
        let mut app = app(CameraMode::Follow);
        let mut view = World::new(Settings::new(Arena::Pitch, 1)).view();
        (view.status.phase, view.status.score) = (Phase::Play, [0, 1]);
        let mine = Some(Seat(0));
        app.insert_resource(Shown { view: Some(view.clone()), mine, ..default() }).update();
        app.world_mut().resource_mut::<Rig>().mode = CameraMode::Orbit;
        view.status.phase = Phase::Over;
        assert_eq!(show(&mut app, view.clone()), [Play::from(Sound::Defeat)]);
        assert!(show(&mut app, view).is_empty());
    }

    #[test]
    fn a_kick_to_the_right_is_louder_in_the_right_ear() {
        let mut view = World::new(Settings::new(Arena::Pitch, 1)).view();
        let kind = EffectKind::Kick(Seat(0));
        view.effects = vec![Effect { kind, position: [0.0, 0.0, 10.0], strength: 1.0 }];
        let plays = show(&mut app(CameraMode::Follow), view);
        let kick = plays.iter().find(|play| play.sound == Sound::Kick).unwrap();
        assert!(kick.gains[1] > 2.0 * kick.gains[0], "{kick:?}");
    }
}
