//! The floating island that an arena stands on, and its trees.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{dice, palette::*};
use crate::scene::{
    model::{Model, Vertex},
    reading::level,
    shapes::*,
};

/// The point at `angle` on a rounded rectangle.
fn shore(half: Vec2, angle: f32) -> Vec2 {
    let toward = Vec2::from_angle(-angle);
    half * toward / toward.powf(4.0).element_sum().powf(0.25)
}

/// A meadow at height 0 on top of tapering cliffs.
pub fn land(half: Vec2, sides: u32, dice: &mut Pcg32) -> Model {
    // The share of the full width, the depth as a share of the width, and the colour.
    let strata = [
        (0.0, -1.05, ROCK[2]),
        (0.45, -0.72, ROCK[2]),
        (0.78, -0.4, ROCK[1]),
        (0.96, -0.16, ROCK[0]),
        (0.97, -0.05, ROCK[0]),
        (1.01, -0.045, LEAVES[1]),
        (1.0, 0.0, MEADOW),
        (0.0, 0.0, MEADOW),
    ];
    let bumps: Vec<f32> = (0..sides * 2).map(|_| dice.random_range(-1.0..1.0)).collect();
    let shell = grid(sides, strata.len() as u32 - 1, |side, row| {
        let ((width, depth, color), side) = (strata[row as usize], side % sides);
        let crag = if (1..4).contains(&row) {
            bumps[((side + row * 7) % (sides * 2)) as usize]
        } else {
            0.0
        };
        let width = width * (1.0 + bumps[side as usize] * 0.025 + crag * 0.06);
        let flat = shore(half, side as f32 / sides as f32 * TAU) * width;
        let position = level(flat).with_y(depth * half.min_element() * (1.0 + crag * 0.2));
        Vertex { color: color.into(), ..Vertex::new(position, Vec3::Y) }
    });
    shell.faceted()
}

/// Trees and bushes along the shore.
pub fn woods(half: Vec2, count: u32, plain: bool) -> Model {
    let mut dice = dice(5);
    let plant = |index| {
        let angle = (index as f32 + dice.random_range(0.0..0.7)) / count as f32 * TAU;
        let spot = level(shore(half, angle) * dice.random_range(0.89..0.95));
        let mut plants = tree(index as usize * 3 % 5, &mut dice, plain);
        if !plain {
            let offset = level(Vec2::from_angle(dice.random_range(0.0..TAU))) * 1.3;
            let bush = shrub(&mut dice, plain).scaled(Vec3::splat(1.3));
            plants.add(bush.at(offset + Vec3::Y * 0.2));
        }
        plants.at(spot)
    };
    (0..count).map(plant).collect()
}

/// A bush in flower, about a metre across.
pub fn shrub(dice: &mut Pcg32, plain: bool) -> Model {
    let mut shrub = sphere(0.55, 7).faceted().painted(LEAVES[dice.random_range(0..2)]);
    for index in 0..if plain { 0 } else { 5 } {
        let up =
            Quat::from_euler(EulerRot::YXZ, index as f32 * 2.4, dice.random_range(0.3..1.2), 0.0);
        shrub.add(sphere(0.09, 4).at(up * Vec3::Y * 0.53).painted(PARTY[index % 3]));
    }
    shrub
}

/// A small island with a few trees, for the distance.
pub fn islet(radius: f32, dice: &mut Pcg32) -> Model {
    let mut islet = land(Vec2::splat(radius), 8, dice).scaled(vec3(1.0, 1.3, 1.0));
    for (kind, angle) in [0.0, 2.0, 4.4].into_iter().enumerate() {
        let spot = level(Vec2::from_angle(angle)) * radius * dice.random_range(0.2..0.7);
        islet.add(tree(kind, dice, true).scaled(Vec3::splat(1.4)).at(spot));
    }
    islet
}

/// `kind` is its place in [`LEAVES`]; the dark ones are firs.
fn tree(kind: usize, dice: &mut Pcg32, plain: bool) -> Model {
    let sides = if plain { 5 } else { 8 };
    let crown: Model = if kind.is_multiple_of(3) {
        let tier = |(radius, foot)| cone(radius, 2.3, sides).at(Vec3::Y * foot);
        [(1.5, 0.9), (1.15, 2.0), (0.8, 3.0)].into_iter().map(tier).collect()
    } else {
        let blobs = [(1.5, vec3(0.0, 2.7, 0.0)), (1.0, vec3(1.0, 2.1, 0.4))];
        let blobs = blobs.into_iter().take(if plain { 1 } else { 2 });
        blobs.map(|(radius, at)| sphere(radius, sides + 1).at(at)).collect()
    };
    let mut tree = crown.faceted().painted(LEAVES[kind]);
    tree.add(rod(Vec3::ZERO, Vec3::Y * 1.6, 0.22, sides - 1).painted(WOOD));
    tree.turned(Quat::from_rotation_y(dice.random_range(0.0..TAU)))
        .scaled(Vec3::splat(dice.random_range(0.75..1.15)))
}
