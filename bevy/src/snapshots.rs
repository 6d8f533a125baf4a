//! How far back bevy_ggrs's snapshots must reach.
//!
//! bevy_ggrs keeps the data, in a stack for each type. The library holds only a [`Snapshot`], which
//! names a frame, and may hold it for hundreds of ticks in case a repair needs it. bevy_ggrs drops
//! what is older than `ConfirmedFrameCount`, and what is deeper than `MaxPredictionWindow`. So both
//! are made to follow the oldest `Snapshot` that is still held.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
    time::Duration,
};

use bevy::prelude::*;
use bevy_ggrs::{
    ConfirmedFrameCount, GgrsConfig, GgrsPlugin, LoadWorld, LocalInputs, MaxPredictionWindow,
    ReadInputs, RollbackFrameCount, RollbackFrameRate, SaveWorld, ggrs::SessionBuilder,
};

/// The least depth that is asked for. It covers a client's checkpoints, so it seldom has to grow.
const MIN_DEPTH: usize = 512;

/// A frame that bevy_ggrs can go back to, for as long as this or a clone of it exists.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<i32>);

/// The snapshots of one match.
#[derive(Default)]
pub(crate) struct Snapshots {
    /// Those that were given out, oldest first.
    given: VecDeque<Weak<i32>>,
    /// What bevy_ggrs was last told.
    depth: usize,
}

impl Snapshots {
    pub fn save(&mut self, world: &mut World) -> Snapshot {
        let frame = world.resource::<RollbackFrameCount>().0;
        let oldest = self.release_unheld(world);
        let needed = frame.abs_diff(oldest) as usize + 1;
        if needed > self.depth {
            self.depth = needed.next_power_of_two().max(MIN_DEPTH);
            world.insert_resource(prediction_window(self.depth));
        }
        world.run_schedule(SaveWorld);
        let snapshot = Arc::new(frame);
        self.given.push_back(Arc::downgrade(&snapshot));
        Snapshot(snapshot)
    }

    pub fn load(&mut self, world: &mut World, snapshot: &Snapshot) {
        let frame = *snapshot.0;
        self.given.retain(|given| given.upgrade().is_some_and(|given| *given <= frame));
        world.resource_mut::<RollbackFrameCount>().0 = frame;
        world.run_schedule(LoadWorld);
    }

    /// Tells bevy_ggrs the oldest frame that can still be loaded, and returns it. That also ends the
    /// entities that `despawn_rollback` has kept.
    pub fn release_unheld(&mut self, world: &mut World) -> i32 {
        while self.given.pop_front_if(|given| given.strong_count() == 0).is_some() {}
        let held = self.given.iter().find_map(Weak::upgrade);
        let oldest = held.map_or(world.resource::<RollbackFrameCount>().0, |frame| *frame);
        world.resource_mut::<ConfirmedFrameCount>().0 = oldest;
        oldest
    }
}

/// `MaxPredictionWindow` has no constructor, and without one every stack is 60 deep. bevy_ggrs makes
/// it from a running session, so this runs an empty one for a frame.
fn prediction_window(depth: usize) -> MaxPredictionWindow {
    type Config = GgrsConfig<u8>;
    let session = SessionBuilder::<Config>::new()
        .with_num_players(1)
        .map(|builder| builder.with_max_prediction_window(depth).with_check_distance(0))
        .and_then(SessionBuilder::start_synctest_session)
        .expect("one player and no rollback fit any window");
    let mut one_frame = Time::<()>::default();
    one_frame.advance_by(Duration::from_secs(1));

    let mut app = App::empty();
    app.add_plugins(GgrsPlugin::<Config>::new(Update))
        .insert_resource(bevy_ggrs::Session::SyncTest(session))
        .insert_resource(RollbackFrameRate(1))
        .insert_resource(one_frame)
        .init_resource::<Time<Virtual>>()
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        });
    app.world_mut().run_schedule(Update);
    *app.world().resource()
}
