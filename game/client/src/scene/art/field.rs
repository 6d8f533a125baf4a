//! What is played on: the floor with its markings, the walls and the ramps.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{Arena, Part, Pose, Role, Scene, Team};
use rand::RngExt;

use super::{dice, palette::*};
use crate::scene::{
    model::Model,
    reading::{half_extents, level, place},
    shapes::*,
};

/// Between coats of paint, in metres: enough that the depth buffer tells them apart from afar.
pub const COAT: f32 = 0.008;

/// Many times what an arena has. It bounds what a made-up replay can ask for.
pub const MAX_FIXTURES: usize = 128;

/// Turns something made for blue's end, at -x, to `team`'s.
pub fn at_end(team: Team, blues: Model) -> Model {
    blues.turned(Quat::from_rotation_y(PI * team.index() as f32))
}

/// The team that defends the half with this x in it.
pub fn side(x: f32) -> Team {
    if x < 0.0 { Team::Blue } else { Team::Orange }
}

pub fn floor(scene: &Scene, plain: bool) -> Model {
    const SQUARES: UVec2 = uvec2(16, 10);
    let half = Vec2::from(scene.half_size);
    let size = half / SQUARES.as_vec2();
    let greens = if scene.arena == Arena::Table { FELT } else { TURF };
    let teams = [Team::Blue, Team::Orange].into_iter();
    let mut floor: Model = teams.map(|team| at_end(team, markings(scene, team))).collect();
    if scene.arena != Arena::Table && !plain {
        floor.add(tufts(half));
    }
    for index in 0..SQUARES.element_product() {
        let square = uvec2(index % SQUARES.x, index / SQUARES.x);
        // Mown across, and more faintly along.
        let green = greens[0].mix(&greens[1], (square % 2).as_vec2().dot(vec2(0.72, 0.28)));
        let centre = (square.as_vec2() * 2.0 + 1.0) * size - half;
        let square = panel(size).at(centre.extend(0.0)).map(|vertex| {
            // A little lighter toward the middle, so that so much green does not look flat.
            let glow = (1.0 - (vertex.position.xy() / half).length_squared() * 0.7).max(0.0);
            vertex.color = green.mix(&MEADOW, glow * 0.3).into();
        });
        floor.add(laid(square, 0.0));
    }
    floor
}

/// Blades of longer grass, which give the eye something to judge speed by.
fn tufts(half: Vec2) -> Model {
    let mut dice = dice(4);
    let mut blade = Model::default();
    let (root, tip) = (TURF[1].into(), MEADOW.into());
    blade.fan([(Vec3::X * -0.035, root), (Vec3::X * 0.035, root), (Vec3::Y * 0.15, tip)]);
    blade.add(blade.clone().inside_out());
    let splayed =
        |lean: f32| blade.clone().turned(Quat::from_rotation_z(lean)).at(Vec3::X * lean * -0.1);
    // Lit like the ground that they stand on.
    let tuft =
        [-0.5, 0.0, 0.5].map(splayed).into_iter().collect::<Model>().map(|it| it.normal = Vec3::Y);
    let scatter = |_| {
        // Short of the painted ends.
        let at = vec2(dice.random_range(-0.72..0.72), dice.random_range(-1.0..1.0)) * half;
        tuft.clone().turned(Quat::from_rotation_y(dice.random_range(0.0..TAU))).at(level(at))
    };
    (0..420).map(scatter).collect()
}

/// The lines of blue's half, with the goal's mouth in `team`'s colour.
fn markings(scene: &Scene, team: Team) -> Model {
    let [length, width] = scene.half_size;
    let line = 0.04 + width * 0.005;
    let ring = |radius: f32| arc([radius - line, radius + line], [-FRAC_PI_2, FRAC_PI_2], 40);
    let back = Quat::from_rotation_z(PI);
    let mut chalk = ring(width * 0.3).turned(back);
    chalk.add(arc([0.0, line * 4.0], [TAU / 4.0, TAU * 0.75], 8));
    chalk.add(panel(vec2(line / 2.0, width)).at(Vec3::X * -line / 2.0));
    let mut paint = Model::default();
    if let Some([mouth, _, depth]) = scene.goal_size {
        let (goal_line, area) = (Vec3::X * -length, mouth * 1.6);
        chalk.add(ring(area).at(goal_line));
        chalk.add(panel(vec2(line, mouth)).at(goal_line));
        paint.add(arc([0.0, area], [-FRAC_PI_2, FRAC_PI_2], 24).at(goal_line));
        paint.add(panel(vec2(depth / 2.0, mouth)).at(goal_line - Vec3::X * depth / 2.0));
    }
    let mut markings = laid(chalk.painted(CHALK), 2.0 * COAT);
    markings.add(laid(paint.painted(team_color(team).mix(&CHALK, 0.42)), COAT));
    markings
}

/// The walls and ramps, exactly where the simulation has them.
pub fn fixtures(scene: &Scene, plain: bool) -> Model {
    let fixture = |(part, pose): &(Part, Pose)| {
        let (half, place) = (half_extents(part.shape), place(pose));
        Some(match part.role {
            Role::Wall => wall(half, place, scene.arena, plain),
            Role::Ramp => ramp(half, pose.position[0]).placed(place),
            _ => return None,
        })
    };
    scene.fixed.iter().filter_map(fixture).take(MAX_FIXTURES).collect()
}

/// A row of padded blocks under a rail, in the colour of the half that each is in.
fn wall(half: Vec3, place: Affine3A, arena: Arena, plain: bool) -> Model {
    let block = |half: Vec3, round| if plain { cuboid(half) } else { rounded(half, round) };
    let along = if half.x > half.z { Vec3::X } else { Vec3::Z };
    let length = half.dot(along);
    // An even number, so that the colours meet on the halfway line.
    let count = (length / (half.y * 4.0)).round().clamp(1.0, 20.0) * 2.0;
    let piece = half - along * (length - length / count);
    let mut wall = Model::default();
    for index in 0..count as u32 {
        let centre = along * ((2 * index + 1) as f32 / count - 1.0) * length;
        let team = team_color(side(place.transform_point3(centre).x));
        let (pad, rail) = match arena {
            Arena::Table => (WOOD, team),
            _ => (team.mix(&CHALK, if index % 2 == 0 { 0.0 } else { 0.22 }), CHALK),
        };
        // Sunk a little, so that no ground shows under its rounded foot.
        wall.add(block(piece + Vec3::Y * 0.02, 0.1).at(centre - Vec3::Y * 0.1).painted(pad));
        // A little longer than its block, so that the rounded ends are hidden in the next rail.
        let overlap = if plain { 0.0 } else { 0.06 };
        let cap = (piece + (Vec3::ONE - along) * 0.04 + along * overlap).with_y(0.08);
        wall.add(block(cap, 0.06).at(centre + Vec3::Y * (half.y - 0.08)).painted(rail));
    }
    wall.placed(place)
}

/// A slope with arrows that point up it, toward the halfway line from `x`.
fn ramp(half: Vec3, x: f32) -> Model {
    let mut ramp = cuboid(half).painted(PLUM.mix(&LILAC, 0.62));
    let (wing, uphill) = (half.z * 0.5, -x.signum());
    for step in [-0.55, 0.0, 0.55] {
        let points =
            [vec2(-0.4 * uphill, -wing), vec2(0.4 * uphill, 0.0), vec2(-0.4 * uphill, wing)];
        let arrow = stroke(&points, 0.36).at(Vec3::X * step * half.x);
        ramp.add(laid(arrow.painted(GOLD), half.y + COAT));
    }
    ramp
}
