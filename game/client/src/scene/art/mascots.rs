//! The giant balloon of a character that is moored behind each goal. From anywhere on the pitch it
//! tells whose end that is, and it takes every goal to heart.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{Arena, SEATS, Team};

use super::{
    Kept,
    bean::{Beans, Mood},
    cast,
    palette::*,
};
use crate::scene::{
    Shown,
    model::Model,
    picture::{DrawList, Layer},
    reading,
    shapes::rod,
};

/// How many times a character's size it is.
const SCALE: f32 = 7.0;
/// From the goal line to its middle, back and up, in metres.
const MOORING: Vec2 = vec2(19.0, 6.0);
/// Half the height of its straight part, before scaling.
const WAIST: f32 = 0.1;

pub fn paint(
    mut kept: Local<Kept<bool, (Beans, Arc<Model>)>>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = shown.view.as_ref().filter(|view| view.scene.arena != Arena::Table) else {
        return;
    };
    let plain = picture.is_plain();
    let (beans, ropes) = kept.get(plain, || (Beans::new(WAIST, plain), ropes().into()));
    for (seat, side) in [(SEATS[0], -1.0), (SEATS[1], 1.0)] {
        let now = time.elapsed_secs_wrapped() + side;
        let mood = cast::outlook(Team::of(seat), &view.status, now);
        let cheer = f32::from(mood == Mood::Glad);
        let bob = (now * 0.9).sin() * 0.3 + cheer * (now * 5.0).sin().abs();
        let at = vec3(side * (view.scene.half_size[0] + MOORING.x), MOORING.y + bob, 0.0);
        let turn =
            Quat::from_euler(EulerRot::YXZ, -side * FRAC_PI_2, 0.0, (now * 0.6).sin() * 0.05);
        let place = Affine3A::from_scale_rotation_translation(Vec3::splat(SCALE), turn, at);
        picture.put(Layer::Backdrop, &beans.bodies[seat.index()], place);
        picture.put(Layer::Backdrop, ropes, place);
        let head = place * Affine3A::from_translation(Vec3::Y * WAIST);
        beans.put_face(&mut picture, head, mood, reading::ball(view).map(|ball| ball.position));
        for x in [-0.68, 0.68] {
            let hand = Affine3A::from_translation(vec3(x, cheer * 0.55 - 0.1, 0.05));
            picture.put_tinted(Layer::Backdrop, &beans.limb, place * hand, CHALK.into());
        }
    }
}

/// Long enough to stay in the ground however it bobs.
fn ropes() -> Model {
    let rope = |x: f32| rod(vec3(x * 0.4, -0.3, 0.3), vec3(x * 1.1, -1.25, 1.35), 0.008, 4);
    [-1.0, 1.0].map(rope).into_iter().collect::<Model>().painted(CHALK)
}
