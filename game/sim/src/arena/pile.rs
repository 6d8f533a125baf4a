//! The benchmark's arena: a bin of crates and balls that a turning paddle never lets rest.

use rapier3d::math::Vector;

use super::{Layout, enclosure::Enclosure, pitch::CHARACTER_SHAPE};
use crate::{
    Arena, Pose, Role, Shape,
    dice::{Dice, Stream},
    tuning::MAX_HEIGHT,
};

/// Bodies start on a lattice with this spacing, in metres.
const SPACING: f32 = 1.3;
/// And in about this many layers.
const LAYERS: usize = 3;
/// The speed of the paddle's tips, in m/s.
const PADDLE_SPEED: f32 = 3.0;

pub fn pile(bodies: usize, seed: u64) -> Layout {
    let mut dice = Dice::new(seed, Stream::Arena);
    let across = bodies.div_ceil(LAYERS).isqrt().max(3);
    let half = (across + 1) as f32 * SPACING / 2.0;
    let bin = Enclosure {
        half_size: [half; 2],
        height: MAX_HEIGHT,
        wall_height: 1.2,
        corner: 0.5,
        goal_size: None,
    };
    let mut layout = bin.build(Arena::Pitch);
    for index in 0..bodies.max(1) {
        let [x, z] = [index % across, index / across % across]
            .map(|cell| (cell + 1) as f32 * SPACING - half + dice.within(0.12));
        let pose =
            Pose::at(Vector::new(x, (index / across / across + 1) as f32 * SPACING + 0.3, z));
        if index == 0 {
            layout.add(Role::Ball, Shape::Ball(0.5), pose);
            layout.add_characters(CHARACTER_SHAPE, [Vector::Y * 10.0; 4]);
        } else {
            let shape = if index % 4 == 0 { Shape::Ball(0.5) } else { Shape::Cuboid([0.5; 3]) };
            layout.add(Role::Crate, shape, pose);
        }
    }
    // Short enough that a crate fits between its tip and the wall.
    let reach = half - 1.6;
    layout.add(Role::Wall, Shape::Cuboid([reach, 0.45, 0.2]), Pose::at(Vector::Y * 0.5));
    layout.starts.last_mut().expect("the paddle was just added").spin[1] = PADDLE_SPEED / reach;
    layout
}
