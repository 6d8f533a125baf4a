//! The plugin: the rules in the main `World`, and the system that runs a session once a frame.

use std::marker::PhantomData;

use bevy::{input::InputSystems, prelude::*};
use bevy_ggrs::{ReadInputs, RunGgrsSystems};
use kickback_netcode::ClientEvent;

use crate::{BevyGame, Session, WorldGame, schedules};

/// Takes the place of `GgrsPlugin`, and adds the game's [rules](BevyGame::rules).
///
/// While there is a [`Session`], each frame runs `ReadInputs` once, and then every tick that is due.
/// As in bevy_ggrs, that is in `PreUpdate`, in the set `RunGgrsSystems`.
pub struct KickbackPlugin<G>(PhantomData<fn() -> G>);

impl<G> Default for KickbackPlugin<G> {
    fn default() -> Self {
        KickbackPlugin(PhantomData)
    }
}

impl<G: BevyGame> Plugin for KickbackPlugin<G> {
    fn build(&self, app: &mut App) {
        schedules::install::<G>(app);
        let run = run_session::<G>.run_if(resource_exists::<Session<G>>);
        app.init_schedule(ReadInputs)
            .add_message::<SessionEvent<G>>()
            .add_systems(PreUpdate, run.in_set(RunGgrsSystems).after(InputSystems));
    }
}

/// Something that has happened to the [`Session`]: news of the room, or a match's start or end.
#[derive(Message, Deref)]
pub struct SessionEvent<G: BevyGame>(pub ClientEvent<WorldGame<G>>);

fn run_session<G: BevyGame>(world: &mut World) {
    world.run_schedule(ReadInputs);
    world.try_resource_scope(|world, session: Mut<Session<G>>| session.run(world));
}
