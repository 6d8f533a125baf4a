//! Everything that moves and is not a character: the balls and the crates.

use std::{collections::BTreeMap, f32::consts::FRAC_PI_4, sync::Arc};

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{EffectKind, Role, Shape};

use super::{Kept, balls, cast::Wobble, palette::*};
use crate::scene::{
    Shown,
    model::Model,
    picture::{DrawList, Layer},
    reading,
    shapes::*,
};

/// A crate shrinks away between these distances from the eye, in metres, or it would fill the view.
const CRATE_FADE: [f32; 2] = [2.2, 3.6];
/// Beyond this distance, in metres, a crate gets a model with fewer triangles.
const CRATE_DETAIL_RANGE: f32 = 30.0;
/// The same on the lowest quality.
const PLAIN_CRATE_DETAIL_RANGE: f32 = 16.0;

/// Models of size 1.
pub struct Props {
    football: Arc<Model>,
    ghost: Arc<Model>,
    numbered: BTreeMap<u8, Arc<Model>>,
    near_crate: Arc<Model>,
    far_crate: Arc<Model>,
}

pub fn paint(
    mut kept: Local<Kept<bool, Props>>,
    mut wobble: Local<Wobble>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else { return };
    let plain = picture.is_plain();
    let props = kept.get(plain, || Props {
        football: balls::football(plain).into(),
        ghost: sphere(0.88, 14).painted(CHALK).into(),
        numbered: BTreeMap::new(),
        near_crate: if plain { flat_crate(true) } else { framed_crate() }.into(),
        far_crate: flat_crate(!plain).into(),
    });
    wobble.age(time.delta_secs());
    if view.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Kick(_))) {
        wobble.strike(0.3);
    }

    let mut crates = Vec::new();
    for thing in reading::things(view) {
        let place = |size: f32| {
            let scale = thing.half() * size;
            Affine3A::from_scale_rotation_translation(scale, thing.rotation, thing.position)
        };
        match (thing.role, thing.shape) {
            (Role::Player(_), _) => {}
            (Role::TableBall(number), _) => {
                let make = || balls::numbered(number, plain).into();
                picture.put(
                    Layer::Actor,
                    props.numbered.entry(number).or_insert_with(make),
                    place(1.0),
                );
            }
            (_, Shape::Cuboid(_)) => {
                let range = thing.position.distance(picture.eye);
                let size = f32::inverse_lerp(CRATE_FADE[0], CRATE_FADE[1], range).clamp(0.0, 1.0);
                // One that is out of sight may still throw its shadow into it.
                if size > 0.0 && (!plain || picture.sees(thing.position, thing.half().length())) {
                    crates.push((range, thing.index, place(size)));
                }
            }
            _ => {
                let along = Quat::from_rotation_arc(Vec3::Y, thing.velocity.normalize_or(Vec3::Y));
                let squash = Affine3A::from_scale_rotation_translation(
                    wobble.scale(),
                    along,
                    thing.position,
                ) * Affine3A::from_rotation_translation(along, thing.position)
                    .inverse();
                picture.put(Layer::Actor, &props.football, squash * place(1.0));
                picture.put(Layer::Ghost, &props.ghost, squash * place(1.0));
            }
        }
    }
    crates.sort_unstable_by_key(|&(range, ..)| range.to_bits());
    let near = if plain { PLAIN_CRATE_DETAIL_RANGE } else { CRATE_DETAIL_RANGE };
    for (range, index, place) in crates {
        let model = if range < near { &props.near_crate } else { &props.far_crate };
        let tint = match index % 7 {
            0 => CRATE[1].mix(&PINK, 0.55),
            3 => CRATE[1].mix(&LILAC, 0.7),
            shade => CRATE[1].mix(&WOOD, shade as f32 * 0.05),
        };
        picture.put_tinted(Layer::Solid, model, place, tint.into());
    }
}

/// Beams around sunken boards, with a brace across each side.
fn framed_crate() -> Model {
    let mut side = Model::default();
    for (y, shade) in [(-0.54, 0.92), (0.0, 1.0), (0.54, 0.85)] {
        let board = panel(vec2(0.8, 0.27)).at(vec3(0.0, y, 0.88));
        side.add(board.painted(Color::linear_rgb(shade, shade, shade)).tinted());
    }
    // A square ring, made as a lathe with four sides: outer bevel, face, inner edge.
    let profile = [(0.97, 0.97), (0.92, 1.0), (0.74, 1.0), (0.72, 0.88)];
    let diagonal = Quat::from_rotation_z(FRAC_PI_4);
    let ring = lathe(&profile.map(|(half, z)| vec2(half * 2.0_f32.sqrt(), z)), 4);
    let mut beams = ring.turned(diagonal * Quat::from_rotation_arc(Vec3::Y, Vec3::Z)).faceted();
    beams.add(brace(0.96));
    side.add(beams.painted(CRATE[0]));
    six_sides(&side)
}

fn brace(z: f32) -> Model {
    let plank = panel(vec2(1.05, 0.12)).turned(Quat::from_rotation_z(FRAC_PI_4));
    plank.at(Vec3::Z * z).painted(CRATE[0])
}

/// The same, painted on a box.
fn flat_crate(braced: bool) -> Model {
    let mut side = panel(Vec2::splat(0.74)).at(Vec3::Z * 1.02).tinted();
    side.add(panel(Vec2::ONE).at(Vec3::Z).painted(CRATE[0]));
    if braced {
        side.add(brace(1.035));
    }
    six_sides(&side)
}
