//! The game under test. While a player holds their button they strike sparks, which burn out and score.

use bevy::prelude::*;
use bevy_ggrs::{RollbackFrameCount, prelude::*};
use kickback_bevy::{BevyGame, HashApp, SeatInputs, WorldGame};
use kickback_netcode::{Hex64, Seat, fingerprint};
use serde::{Deserialize, Serialize};

/// How many ticks a spark burns.
pub const LIFE: u8 = 6;

/// `FORGETS` leaves [`Hand`] out of rollback.
pub struct Sparks<const FORGETS: bool = false>;
pub type Game = WorldGame<Sparks>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub ticks: i32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { ticks: i32::MAX }
    }
}

#[derive(Component, Clone, Copy, Serialize)]
#[require(Rollback)]
pub struct Hand {
    seat: Seat,
    pub strikes: u32,
}

#[derive(Component, Clone, Copy, Serialize)]
#[require(Rollback)]
pub struct Spark {
    seat: Seat,
    age: u8,
}

/// `setup` leaves this alone, so only the plugin can reset it for a rematch.
#[derive(Resource, Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub burnt: [u32; 2],
    seconds: f32,
}

#[derive(Resource)]
struct LastTick(i32);

/// A spark has burnt out. A game would play a sound for it.
#[derive(Message)]
pub struct Fizzle;

impl<const FORGETS: bool> BevyGame for Sparks<FORGETS> {
    type Settings = Settings;
    type Input = bool;
    type Score = [u32; 2];
    type StandIn = ();
    const NAME: &str = "sparks";
    const FINGERPRINT: Hex64 = fingerprint(&["sparks"]);
    const SEATS: usize = 2;

    fn rules(app: &mut App) {
        if !FORGETS {
            app.rollback_component_with_copy::<Hand>();
        }
        app.init_resource::<Tally>()
            .add_message::<Fizzle>()
            .rollback_component_with_copy::<Spark>()
            .rollback_resource_with_copy::<Tally>()
            .hash_component::<Hand>()
            .hash_component::<Spark>()
            .hash_resource::<Tally>()
            .add_systems(GgrsSchedule, (strike::<FORGETS>, burn).chain());
    }

    fn setup(world: &mut World, settings: &Settings, _: u64) {
        world.insert_resource(LastTick(settings.ticks));
        for seat in Seat::first(2) {
            world.spawn(Hand { seat, strikes: 0 });
        }
    }

    fn score(world: &World) -> [u32; 2] {
        world.resource::<Tally>().burnt
    }

    fn is_over(world: &World) -> bool {
        world.resource::<RollbackFrameCount>().0 >= world.resource::<LastTick>().0
    }
}

fn strike<const FORGETS: bool>(
    mut commands: Commands,
    inputs: Res<SeatInputs<Sparks<FORGETS>>>,
    mut hands: Query<&mut Hand>,
) {
    for (seat, _) in inputs.iter().filter(|&(_, held)| held) {
        hands.iter_mut().find(|hand| hand.seat == seat).unwrap().strikes += 1;
        commands.spawn(Spark { seat, age: 0 });
    }
}

/// The two seats' sparks end in the two ways that bevy_ggrs has.
fn burn(
    mut commands: Commands,
    mut sparks: Query<(Entity, &mut Spark)>,
    mut tally: ResMut<Tally>,
    mut fizzles: MessageWriter<Fizzle>,
    time: Res<Time>,
) {
    tally.seconds += time.delta_secs();
    for (entity, mut spark) in &mut sparks {
        spark.age += 1;
        if spark.age == LIFE {
            tally.burnt[spark.seat.index()] += 1;
            fizzles.write(Fizzle);
            match spark.seat {
                Seat(0) => commands.entity(entity).despawn(),
                _ => commands.entity(entity).despawn_rollback(),
            }
        }
    }
}
