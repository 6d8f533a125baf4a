//! The sky and what floats in it: clouds, balloons and far islands.

use std::{f32::consts::TAU, sync::Arc};

use bevy::{math::Affine3A, prelude::*};
use rand::RngExt;

use super::{Kept, dice, island, palette::*};
use crate::scene::{
    model::{Model, Vertex},
    picture::{DrawList, Layer},
    reading::level,
    shapes::*,
};

/// In metres: beyond everything else, and inside what the camera draws.
const DOME_RADIUS: f32 = 700.0;
/// In radians a second.
const CLOUD_DRIFT: f32 = 0.004;

pub struct Sky {
    dome: Arc<Model>,
    clouds: Arc<Model>,
    far_things: Arc<Model>,
}

pub fn paint(mut kept: Local<Kept<bool, Sky>>, mut picture: ResMut<DrawList>, time: Res<Time>) {
    let plain = picture.is_plain();
    let sky = kept.get(plain, || Sky {
        dome: dome().into(),
        clouds: clouds(plain).into(),
        far_things: far_things(plain).into(),
    });
    let (now, eye) = (time.elapsed_secs(), picture.eye);
    let bob = Affine3A::from_translation(Vec3::Y * (now * 0.4).sin() * 0.7);
    picture.put(Layer::Backdrop, &sky.far_things, bob);
    picture.put(Layer::Backdrop, &sky.clouds, Affine3A::from_rotation_y(now * CLOUD_DRIFT));
    picture.put(Layer::Backdrop, &sky.dome, Affine3A::from_translation(eye));
}

fn dome() -> Model {
    const SIDES: u32 = 16;
    let shell = grid(SIDES, SKY.len() as u32 - 1, |side, band| {
        let (degrees, color) = SKY[band as usize];
        let toward = Quat::from_rotation_y(side as f32 / SIDES as f32 * TAU)
            * Vec2::from_angle(degrees.to_radians()).extend(0.0);
        Vertex { color: color.into(), ..Vertex::new(toward * DOME_RADIUS, Vec3::ZERO) }
    });
    shell.inside_out()
}

/// Banks of cloud around and below the island, lit from above in their own colours.
fn clouds(plain: bool) -> Model {
    let mut dice = dice(3);
    let (count, sides) = if plain { (20, 7) } else { (64, 16) };
    let mut clouds = Model::default();
    for index in 0..count {
        let angle = (index as f32 + dice.random_range(0.0..0.8)) / count as f32 * TAU;
        let (range, height) = match index % 4 {
            0 => (dice.random_range(70.0..110.0), dice.random_range(-34.0..-20.0)),
            1 => (dice.random_range(240.0..330.0), dice.random_range(14.0..60.0)),
            _ => (dice.random_range(140.0..300.0), dice.random_range(-34.0..-14.0)),
        };
        let size: f32 = range * dice.random_range(0.04..0.06) + 4.0;
        let puffs: &[f32] = if plain { &[-1.0, 0.0, 1.1] } else { &[-1.9, -1.0, 0.0, 1.1, 2.0] };
        let puff = |&along: &f32| {
            let radius = size * (1.0 - along.abs() * 0.24) * dice.random_range(0.85..1.1);
            let depth = dice.random_range(-0.3..0.3);
            sphere(radius, sides).at(vec3(depth * size, radius * 0.3, along * size))
        };
        let cloud = puffs.iter().map(puff).collect::<Model>().map(|vertex| {
            vertex.position.y = vertex.position.y.max(vertex.position.y * 0.25) * 0.85;
            let lift = vertex.position.y / size * 0.6 + vertex.normal.y * 0.3 + 0.3;
            vertex.color = CLOUD[0].mix(&CLOUD[1], lift.clamp(0.0, 1.0)).into();
        });
        clouds.add(cloud.unlit().at(vec3(range, height, 0.0)).turned(Quat::from_rotation_y(angle)));
    }
    clouds
}

fn far_things(plain: bool) -> Model {
    let mut dice = dice(8);
    let count = if plain { 6 } else { 14 };
    let thing = |index: u32| {
        let toward = level(Vec2::from_angle((index as f32 + 0.22) / count as f32 * TAU));
        if index.is_multiple_of(2) {
            let color = [PINK, GOLD, MINT, PLUM][index as usize / 2 % 4];
            let height = dice.random_range(7.0..17.0);
            balloon(color).at(toward * dice.random_range(75.0..110.0) + Vec3::Y * height)
        } else {
            let islet = island::islet(dice.random_range(7.0..13.0), &mut dice);
            let height = dice.random_range(-2.0..14.0);
            islet.at(toward * dice.random_range(115.0..170.0) + Vec3::Y * height)
        }
    };
    (0..count).map(thing).collect()
}

fn balloon(color: Color) -> Model {
    const SIDES: u32 = 12;
    let profile = [(0.7, 1.4), (2.5, 3.8), (3.1, 5.6), (2.7, 7.2), (1.6, 8.3), (0.0, 8.7)];
    let mut bag = lathe(&profile.map(Vec2::from), SIDES).faceted();
    for triangle in bag.vertices.chunks_mut(3) {
        let heading = triangle.iter().map(|vertex| vertex.position.xz()).sum::<Vec2>().to_angle();
        let stripe = if (heading * SIDES as f32 / 2.0).sin() > 0.0 { color } else { CHALK };
        triangle.iter_mut().for_each(|vertex| vertex.color = stripe.into());
    }
    bag.add(cuboid(vec3(0.55, 0.4, 0.55)).at(Vec3::Y * 0.3).painted(WOOD));
    bag
}
