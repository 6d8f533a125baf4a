//! The arenas as plain data: what is in each, and where it starts.

mod enclosure;
mod pile;
mod pitch;
mod table;

use rapier3d::math::{Rotation, Vector};

pub use self::{pile::pile, table::shelf};
use crate::{
    Arena, Body, Part, Pose, Role, SEAT_COUNT, SEATS, Scene, Shape, Team,
    dice::{Dice, Stream},
};

/// A scene with the state that its bodies start in. Balls come first, then the eight characters,
/// then the rest.
pub struct Layout {
    pub scene: Scene,
    pub starts: Vec<Body>,
}

impl Layout {
    pub fn new(arena: Arena, seed: u64) -> Layout {
        let dice = &mut Dice::new(seed, Stream::Arena);
        match arena {
            Arena::Pitch | Arena::Rubble => pitch::pitch(arena, dice),
            Arena::Table => table::table(dice),
        }
    }

    fn add(&mut self, role: Role, shape: Shape, pose: Pose) {
        self.scene.moving.push(Part { role, shape });
        self.starts.push(Body { pose, velocity: [0.0; 3], spin: [0.0; 3] });
    }

    /// Adds the characters. `spots` are blue's; orange's are across the centre from them.
    fn add_characters(&mut self, shape: Shape, spots: [Vector; SEAT_COUNT / 2]) {
        for seat in SEATS {
            let spot = for_team(Team::of(seat), spots[seat.index() / 2]);
            self.add(Role::Player(seat), shape, Pose::at(spot));
        }
    }

    fn fix(&mut self, role: Role, half_extents: Vector, pose: Pose) {
        self.scene.fixed.push((Part { role, shape: Shape::Cuboid(half_extents.into()) }, pose));
    }
}

impl Scene {
    /// How many balls there are to score with. They come first in [`Scene::moving`].
    pub(crate) fn balls(&self) -> usize {
        self.moving.iter().take_while(|part| !matches!(part.role, Role::Player(_))).count()
    }
}

/// Turns a point or direction of blue's half into the same one for `team`.
pub fn for_team(team: Team, blue: Vector) -> Vector {
    match team {
        Team::Blue => blue,
        Team::Orange => Vector::new(-blue.x, blue.y, -blue.z),
    }
}

/// A rotation about a unit axis that is the same on every platform.
fn turn(axis: Vector, radians: f32) -> Rotation {
    let (sin, cos) = libm::sincosf(radians / 2.0);
    Rotation::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}
