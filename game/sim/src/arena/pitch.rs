//! The pitch, and the rubble that is the same with ten times the crates. Each half is the other
//! turned about the centre, so no seed favours a team.

use std::f32::consts::{FRAC_PI_2, PI};

use rapier3d::math::Vector;

use super::{Layout, enclosure::Enclosure, for_team, turn};
use crate::{Arena, Pose, Role, Shape, Team, dice::Dice, tuning::*};

const FIELD: Enclosure = Enclosure {
    half_size: [24.0, 15.0],
    height: MAX_HEIGHT,
    wall_height: 1.2,
    corner: 4.0,
    goal_size: Some([3.6, 3.6, 3.0]),
};
pub const CHARACTER_SHAPE: Shape =
    Shape::Capsule { half_height: CHARACTER_HALF_HEIGHT, radius: CHARACTER_RADIUS };
const STANDING: f32 = CHARACTER_HALF_HEIGHT + CHARACTER_RADIUS;
const SPOTS: [Vector; 4] = [
    Vector::new(-9.0, STANDING, 0.0),
    Vector::new(-18.0, STANDING, 0.0),
    Vector::new(-12.0, STANDING, 6.0),
    Vector::new(-12.0, STANDING, -6.0),
];
/// A ramp's length along x, its height and its width, in metres.
const RAMP: Vector = Vector::new(6.0, 1.5, 3.5);
/// Between crates side by side, in metres: enough that physics need not pair them.
const CRATE_GAP: f32 = 0.12;

#[derive(Clone, Copy)]
enum Stack {
    /// This many crates on top of each other.
    Tower(u8),
    /// This many in the bottom row, and one fewer in each row above.
    Pyramid(u8),
}

/// The crates of one half.
struct Crates {
    stacks: &'static [(usize, Stack)],
    /// The length of a crate's edge, in metres.
    size: f32,
    /// Between the sites that stacks stand on, in metres.
    spacing: f32,
}

const PITCH_CRATES: Crates = Crates {
    stacks: &[(1, Stack::Pyramid(4)), (1, Stack::Pyramid(3)), (3, Stack::Tower(3))],
    size: 1.0,
    spacing: 4.8,
};
const RUBBLE_CRATES: Crates =
    Crates { stacks: &[(35, Stack::Pyramid(3)), (10, Stack::Tower(4))], size: 0.75, spacing: 2.7 };

pub fn pitch(arena: Arena, dice: &mut Dice) -> Layout {
    let mut layout = FIELD.build(arena);
    add_ramps(&mut layout);
    layout.add(Role::Ball, Shape::Ball(BALL_RADIUS), Pose::at(Vector::Y * BALL_RADIUS));
    layout.add_characters(CHARACTER_SHAPE, SPOTS);

    let crates = if arena == Arena::Rubble { RUBBLE_CRATES } else { PITCH_CRATES };
    let mut sites = sites(crates.spacing);
    for stack in crates.stacks.iter().flat_map(|&(count, stack)| vec![stack; count]) {
        let site = sites.swap_remove(dice.below(sites.len() as u32) as usize);
        // Mostly across the way to the goal, where a stack makes the best target.
        let yaw = FRAC_PI_2 + dice.within(PI / 4.0);
        let rotation = turn(Vector::Y, yaw);
        for team in [Team::Blue, Team::Orange] {
            for offset in stack.offsets(crates.size) {
                let pose = Pose::new(for_team(team, site + rotation * offset), rotation);
                layout.add(Role::Crate, Shape::Cuboid([crates.size / 2.0; 3]), pose);
            }
        }
    }
    layout
}

/// Two ramps back to back make a hump against each side wall, with its ridge on the halfway line.
fn add_ramps(layout: &mut Layout) {
    let half = Vector::new(libm::hypotf(RAMP.x, RAMP.y), RAMP.y, RAMP.z) / 2.0;
    for [end, side] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        let rotation = turn(Vector::Z, -end * libm::atan2f(RAMP.y, RAMP.x));
        let top = Vector::new(end * RAMP.x / 2.0, half.y, side * (FIELD.half_size[1] - half.z));
        layout.fix(Role::Ramp, half, Pose::new(top - rotation * Vector::Y * half.y, rotation));
    }
}

/// The places in blue's half where a stack is clear of everything else.
fn sites(spacing: f32) -> Vec<Vector> {
    let ([length, width], room) = (FIELD.half_size, spacing / 2.0);
    let (columns, rows) = ((length / spacing) as i32, ((width - room) / spacing) as i32);
    let grid = (0..columns).flat_map(|column| (-rows..=rows).map(move |row| (column, row)));
    let grid = grid.map(|(x, z)| Vector::new(-(x as f32 + 0.5), 0.0, z as f32) * spacing);
    let clear = |site: &Vector| {
        let (x, z) = (-site.x, site.z.abs());
        let on_ramp = x < RAMP.x + room && z > width - RAMP.z - room;
        let in_corner = x + z > length + width - FIELD.corner - 1.5 * room;
        let on_spot = SPOTS.iter().any(|spot| spot.with_y(0.0).distance(*site) < room + 0.9);
        // The first run at the ball is free, and so is the goal's mouth.
        let in_lane = z < room && (x < -SPOTS[0].x || x > -SPOTS[1].x);
        !(on_ramp || in_corner || on_spot || in_lane)
    };
    grid.filter(clear).collect()
}

impl Stack {
    /// Each crate's centre, from the middle of the stack's foot.
    fn offsets(self, size: f32) -> impl Iterator<Item = Vector> {
        let (Stack::Tower(rows) | Stack::Pyramid(rows)) = self;
        (0..rows).flat_map(move |row| {
            let count = if matches!(self, Stack::Tower(_)) { 1 } else { rows - row };
            (0..count).map(move |place| {
                let along = (f32::from(place) - f32::from(count - 1) / 2.0) * (size + CRATE_GAP);
                Vector::new(along, (f32::from(row) + 0.5) * size, 0.0)
            })
        })
    }
}
