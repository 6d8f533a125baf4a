//! The closed box that every arena is played in: floor, walls, cut corners, ceiling and goals.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use rapier3d::math::Vector;

use super::{Layout, for_team, turn};
use crate::{Arena, Pose, Role, Scene, Team};

/// In metres. Three times what a body at top speed covers in a tick.
const BARRIER_THICKNESS: f32 = 2.0;
/// In metres.
pub const WALL_THICKNESS: f32 = 0.6;
/// Of a goal's sides, back and roof, in metres.
const NET_THICKNESS: f32 = 0.1;

/// Sizes in metres.
pub struct Enclosure {
    pub half_size: [f32; 2],
    pub height: f32,
    pub wall_height: f32,
    /// How much of each side the corners cut off, so that no ball rests in one.
    pub corner: f32,
    /// Half width, height and depth.
    pub goal_size: Option<[f32; 3]>,
}

impl Enclosure {
    pub fn build(&self, arena: Arena) -> Layout {
        let Enclosure { half_size, goal_size, height, .. } = *self;
        let scene = Scene { arena, half_size, goal_size, fixed: Vec::new(), moving: Vec::new() };
        let mut layout = Layout { scene, starts: Vec::new() };
        let depth = goal_size.map_or(0.0, |size| size[2]);
        let [x, z] = [half_size[0] + depth, half_size[1]].map(|inner| inner + BARRIER_THICKNESS);
        let mut slab =
            |role, low, high| layout.block(Team::Blue, role, [-x, low, -z], [x, high, z]);
        slab(Role::Floor, -BARRIER_THICKNESS, 0.0);
        slab(Role::Barrier, height, height + BARRIER_THICKNESS);
        for team in [Team::Blue, Team::Orange] {
            self.add_half(&mut layout, team, [x, z]);
            self.add_corners(&mut layout, team);
        }
        layout
    }

    /// The end that `team` defends, and one of the long sides.
    fn add_half(&self, layout: &mut Layout, team: Team, [outer_x, outer_z]: [f32; 2]) {
        let mut block = |role, from, to| layout.block(team, role, from, to);
        let ([x, z], top, low) = (self.half_size, self.height, self.wall_height);
        let [mouth, bar, depth] = self.goal_size.unwrap_or_default();
        let (wall_x, wall_z, back) = (x + WALL_THICKNESS, z + WALL_THICKNESS, -x - depth);
        // Barriers reach into the floor, so that nothing can be pressed into a crack under them.
        let foot = -BARRIER_THICKNESS;

        block(Role::Barrier, [-outer_x, foot, z], [outer_x, top, outer_z]);
        block(Role::Wall, [-wall_x, 0.0, z], [wall_x, low, wall_z]);
        block(Role::Barrier, [-outer_x, foot, -outer_z], [back, top, outer_z]);
        if self.goal_size.is_none() {
            return block(Role::Wall, [-wall_x, 0.0, -z], [-x, low, z]);
        }
        let (goal, net) = (Role::Goal(team), NET_THICKNESS);
        let post = (bar / 12.0).max(net * 1.5);
        block(Role::Barrier, [-outer_x, bar, -outer_z], [-x, top, outer_z]);
        block(goal, [-x - post, bar, -mouth - post], [-x, bar + post, mouth + post]);
        block(goal, [back, bar, -mouth], [-x - post, bar + net, mouth]);
        block(goal, [back - net, 0.0, -mouth], [back, bar, mouth]);
        for side in [-1.0, 1.0] {
            block(Role::Barrier, [-outer_x, foot, side * mouth], [-x, top, side * outer_z]);
            block(Role::Wall, [-wall_x, 0.0, side * (mouth + post)], [-x, low, side * z]);
            block(goal, [-x - post, 0.0, side * mouth], [-x, bar, side * (mouth + post)]);
            block(goal, [back, 0.0, side * mouth], [-x - post, bar, side * (mouth + net)]);
        }
    }

    fn add_corners(&self, layout: &mut Layout, team: Team) {
        let ([x, z], cut) = (self.half_size, self.corner);
        let half_length = cut * FRAC_1_SQRT_2;
        for side in [-1.0, 1.0] {
            let face = Vector::new(cut / 2.0 - x, 0.0, side * (z - cut / 2.0));
            let outward = Vector::new(-1.0, 0.0, side) * FRAC_1_SQRT_2;
            let parts = [
                // A hair lower than the walls that it runs into, whose tops would flicker with its.
                (Role::Wall, Vector::new(WALL_THICKNESS, self.wall_height - 0.01, 0.0), 0.0),
                (Role::Barrier, Vector::new(2.0 * BARRIER_THICKNESS, self.height, 0.0), 1.0),
            ];
            for (role, size, overlap) in parts {
                let half = (size / 2.0).with_z(half_length + overlap);
                let centre = for_team(team, face + outward * half.x + Vector::Y * half.y);
                layout.fix(role, half, Pose::new(centre, turn(Vector::Y, side * FRAC_PI_4)));
            }
        }
    }
}

impl Layout {
    /// A fixed box between two corners, given for blue's half.
    fn block(&mut self, team: Team, role: Role, from: [f32; 3], to: [f32; 3]) {
        let (from, to) = (Vector::from(from), Vector::from(to));
        self.fix(role, (to - from).abs() / 2.0, Pose::at(for_team(team, (from + to) / 2.0)));
    }
}
