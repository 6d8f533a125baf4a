//! The match ball and the table's numbered balls, each with a radius of 1.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use super::{digits::digits, palette::*};
use crate::scene::{
    model::{Model, Vertex},
    shapes::*,
};

/// A white ball with twelve dark patches, one at each vertex of an icosahedron.
pub fn football(plain: bool) -> Model {
    let (sides, steps) = if plain { (16, 1) } else { (32, 3) };
    let mut ball = sphere(1.0, sides).painted(CHALK);
    let outline = ball.outline(0.055, INK);
    let patch = grid(steps, 5 * steps, |ring, step| {
        let vertex = |index: u32| Vec2::from_angle(index as f32 / 5.0 * TAU - FRAC_PI_2) * 0.36;
        let along = (step % steps) as f32 / steps as f32;
        let edge = vertex(step / steps).lerp(vertex(step / steps + 1), along);
        Vertex::new((edge * ring as f32 / steps as f32).extend(0.0), Vec3::Z)
    });
    // Higher on the plain ball, whose flat patches would cut into it.
    let patch = wrapped(patch, 0.0, if plain { 1.018 } else { 1.005 }).painted(INK.mix(&PLUM, 0.4));
    let mut cap = patch.clone().turned(Quat::from_rotation_z(PI));
    for index in 0..5 {
        let around = Quat::from_rotation_z(index as f32 / 5.0 * TAU + PI);
        cap.add(patch.clone().turned(around * Quat::from_rotation_x(2.0_f32.atan())));
    }
    ball.add(cap.clone().turned(Quat::from_rotation_x(PI)));
    ball.add(cap);
    ball.add(outline);
    ball.glossy(1.0)
}

/// A coloured ball with its number on top and underneath.
pub fn numbered(number: u8, plain: bool) -> Model {
    let sides = if plain { 10 } else { 24 };
    let mut ball = sphere(1.0, sides).painted(TABLE_BALLS[usize::from(number) % TABLE_BALLS.len()]);
    let outline = ball.outline(0.08, INK);
    let spot = |radius: f32| -> Model {
        let ring = |ring: f32| arc([ring, ring + 0.5].map(|at| at * radius), [0.0, TAU], sides);
        [0.0, 0.5].map(ring).into_iter().collect()
    };
    let mut face = spot(0.62).painted(CHALK).at(Vec3::Z * 0.025);
    face.add(digits(number, if number < 10 { 0.62 } else { 0.5 }).painted(INK).at(Vec3::Z * 0.05));
    for tilt in [-FRAC_PI_2, FRAC_PI_2] {
        ball.add(wrapped(face.clone(), 0.0, 1.0).turned(Quat::from_rotation_x(tilt)));
    }
    ball.add(outline);
    ball.glossy(1.0)
}
