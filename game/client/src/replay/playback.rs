//! Where a replay is, and how fast it is going.

use bevy::prelude::*;
use kickback_protocol::{Tick, clean_line};
use kickback_replay::{Ending, Replay};
use kickback_sim::{TICKS_PER_SECOND, View};
use kickback_visit::Stage;

use super::ListedGoal;
use crate::{
    names::{self, Names},
    place::Screen,
    platform::Platform,
    session::Session,
    toasts::Toasts,
};

/// The speeds on offer.
pub const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// What is shown of each goal when only the goals are: ticks before it, and after.
const GOAL_CLIP: (f32, f32) = (240.0, 70.0);

/// The replay being watched. It is there exactly while the screen is [`Screen::Viewer`].
#[derive(Resource)]
pub struct Playback {
    /// The file.
    pub replay: Replay,
    /// Its goals.
    pub goals: Vec<ListedGoal>,
    /// How long was played in it, in ticks of the match clock.
    pub played: u32,
    /// Where it is, from 1 to its end.
    pub tick: f32,
    /// One of [`SPEEDS`].
    pub speed: f32,
    /// Whether it stands still.
    pub paused: bool,
    /// Whether it skips from goal to goal, and closes after the last.
    pub only_goals: bool,
    /// Whether the list of goals is open.
    pub lists_goals: bool,
    /// This frame's picture, until it is taken.
    pub(crate) view: Option<View>,
}

impl Playback {
    fn new(mut replay: Replay, only_goals: bool) -> Result<Playback, kickback_replay::Error> {
        Ok(Playback {
            goals: ListedGoal::all(&mut replay)?,
            played: replay.clock(replay.info().ticks)?,
            replay,
            tick: 1.0,
            speed: 1.0,
            paused: false,
            only_goals,
            lists_goals: false,
            view: None,
        })
    }

    /// A command that shows `replay`, or why it cannot be shown.
    pub fn open(replay: Result<Replay, String>, only_goals: bool) -> impl Command {
        move |world: &mut World| {
            let playback = replay.and_then(|replay| {
                Playback::new(replay, only_goals).map_err(|error| error.to_string())
            });
            let mut toasts = world.resource_mut::<Toasts>();
            let playback = match playback {
                Ok(playback) => playback,
                Err(why) => return toasts.trouble(clean_line(&why)),
            };
            let ending = &playback.replay.info().ending;
            if matches!(ending, Ending::CutOff | Ending::Damaged { .. }) && !only_goals {
                toasts.trouble(format!("This replay is {ending}."));
            }
            world.insert_resource(playback);
            world.insert_resource(Screen::Viewer);
        }
    }

    /// A command that goes back to the room, or else to the list of replays.
    pub fn close(world: &mut World) {
        world.remove_resource::<Playback>();
        let in_room = world.contains_resource::<Session>();
        world.insert_resource(if in_room { Screen::Room } else { Screen::Replays });
    }

    /// The last tick.
    pub fn end(&self) -> f32 {
        self.replay.info().ticks.0.max(1) as f32
    }

    /// Plays from a little before the goal at `tick`.
    pub fn show_goal(&mut self, tick: Tick) {
        self.tick = (tick.0 as f32 - GOAL_CLIP.0).max(1.0);
        self.paused = false;
    }

    /// The people who are playing at this moment.
    pub(crate) fn names(&self) -> Names {
        names::of_replay(&self.replay, Tick(self.tick as u32))
    }

    /// The first tick from here on that is in a goal's clip.
    fn next_in_clip(&self) -> Option<f32> {
        let mut goals = self.replay.info().goals.iter().map(|goal| goal.tick.0 as f32);
        let goal = goals.find(|goal| self.tick < (goal + GOAL_CLIP.1).min(self.end()))?;
        Some(self.tick.max(goal - GOAL_CLIP.0))
    }
}

pub(super) fn take_opened(
    mut commands: Commands,
    mut platform: ResMut<Platform>,
    session: Option<Res<Session>>,
) {
    if let Some(opened) = platform.take_opened() {
        let busy = session.map(|_| Err("Leave the room first, to watch a replay.".into()));
        commands.queue(Playback::open(busy.unwrap_or(opened), false));
    }
}

pub(super) fn advance(
    mut commands: Commands,
    mut playback: If<ResMut<Playback>>,
    (session, time): (Option<Res<Session>>, Res<Time>),
    mut toasts: ResMut<Toasts>,
) {
    let playback = &mut **playback;
    if !playback.paused && !playback.lists_goals {
        playback.tick += time.delta_secs() * playback.speed * TICKS_PER_SECOND as f32;
    }
    playback.tick = playback.tick.clamp(1.0, playback.end());
    playback.paused |= playback.tick == playback.end();
    let next = if playback.only_goals { playback.next_in_clip() } else { Some(playback.tick) };
    // A rematch does not wait for the replay of the last match.
    let called_back = session.is_some_and(|session| !matches!(session.stage, Stage::Over(_)));
    let Some(tick) = next.filter(|_| !called_back) else { return commands.queue(Playback::close) };
    playback.tick = tick;
    match playback.replay.view(tick) {
        Ok(view) => playback.view = Some(view),
        Err(error) => {
            toasts.trouble(error.to_string());
            commands.queue(Playback::close);
        }
    }
}
