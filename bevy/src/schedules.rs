//! bevy_ggrs without its session: what a `World` needs to run a game's rules.

use std::mem;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, GgrsSchedule, GgrsTime, GgrsTimePlugin,
    LoadWorld, Rollback, RollbackDespawned, RollbackFrameCount, RollbackFrameRate, RollbackOrdered,
    SaveWorld, SnapshotPlugin,
};

use crate::{
    BevyGame,
    hash::{self, Hashed},
};

/// Adds what `GgrsPlugin` would, less its session and checksum, and then the game's rules.
pub(crate) fn install<G: BevyGame>(app: &mut App) {
    app.init_resource::<Time>()
        .init_resource::<Time<Virtual>>()
        .init_resource::<Hashed>()
        .insert_resource(RollbackFrameRate(G::TICKS_PER_SECOND as usize))
        .add_plugins((SnapshotPlugin, GgrsTimePlugin))
        .add_systems(AdvanceWorld, despawn_confirmed.in_set(AdvanceWorldSystems::First))
        .add_systems(AdvanceWorld, run_rules.in_set(AdvanceWorldSystems::Main))
        .edit_schedule(GgrsSchedule, |schedule| {
            // Systems without an order between them could run in another one on another machine.
            let ambiguity_detection = LogLevel::Error;
            schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection, ..default() });
        });
    // These run many times in a frame and do little each time, so threads would cost more than they save.
    let labels =
        [SaveWorld.intern(), LoadWorld.intern(), AdvanceWorld.intern(), GgrsSchedule.intern()];
    for label in labels {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    G::rules(app);
}

fn run_rules(world: &mut World) {
    world.run_schedule(GgrsSchedule);
}

/// Ends the entities that `despawn_rollback` has kept, once no load can bring them back. bevy_ggrs
/// would do so next, but with a warning for each child that has already gone with its parent.
fn despawn_confirmed(
    mut commands: Commands,
    confirmed: Res<ConfirmedFrameCount>,
    kept: Query<(Entity, &RollbackDespawned)>,
) {
    for (entity, _) in kept.iter().filter(|(_, despawned)| **despawned <= *confirmed) {
        commands.entity(entity).try_despawn();
    }
}

/// A world with the rules and nothing else, before any match.
pub(crate) fn headless<G: BevyGame>() -> World {
    let mut app = App::empty();
    app.init_resource::<AppTypeRegistry>();
    install::<G>(&mut app);
    app.finish();
    app.cleanup();
    mem::take(app.world_mut())
}

/// Takes a match out of a world. Its snapshots go with the next match's first save.
pub(crate) fn clear_match<G: BevyGame>(world: &mut World) {
    let mut query = world.query_filtered::<Entity, (With<Rollback>, Allow<RollbackDespawned>)>();
    for entity in Vec::from_iter(query.iter(world)) {
        // A child has gone with its parent.
        if let Ok(entity) = world.get_entity_mut(entity) {
            entity.despawn();
        }
    }
    world.insert_resource(RollbackOrdered::default());
    world.insert_resource(RollbackFrameCount(0));
    world.insert_resource(ConfirmedFrameCount(0));
    world.insert_resource(Time::new_with(GgrsTime));
    hash::move_resources(&mut headless::<G>(), world);
}
