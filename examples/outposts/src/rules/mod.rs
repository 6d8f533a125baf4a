//! The state, and the systems that make one tick of it.

mod map;
mod seats;
mod squads;
mod stand_in;
mod standing;

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use kickback_bevy::{BevyGame, HashApp};

pub use self::{
    map::{MAP_SIZE, Outpost, Point},
    seats::{Control, Seats},
    squads::{Order, SPEED, Squad},
    standing::Standing,
};
use crate::{Outposts, Settings};

pub(crate) fn plugin(app: &mut App) {
    app.rollback_component_with_copy::<Outpost>()
        .rollback_component_with_copy::<Squad>()
        .rollback_resource_with_copy::<Seats>()
        .rollback_resource_with_copy::<Standing>()
        .hash_component::<Outpost>()
        .hash_component::<Squad>()
        .hash_resource::<Seats>()
        .hash_resource::<Standing>()
        .add_systems(
            GgrsSchedule,
            (seats::come_and_go, squads::send, squads::march, map::recruit, standing::count)
                .chain(),
        );
}

pub(crate) fn setup(world: &mut World, settings: &Settings, seed: u64) {
    for outpost in map::generate(seed) {
        world.spawn(outpost);
    }
    world.insert_resource(Seats::default());
    world.insert_resource(Standing::new(u32::from(settings.seconds) * Outposts::TICKS_PER_SECOND));
}
