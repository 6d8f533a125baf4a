//! The arrow at the edge of the window that points to a ball that is out of sight.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};

use super::{Kept, balls, palette::*};
use crate::scene::{
    CameraMode, Rig, Shown,
    model::Model,
    picture::{DrawList, Layer},
    reading,
    shapes::*,
};

/// How far out it sits, as a share of the way to the window's edges: clear of the HUD.
const REACH: Vec2 = vec2(0.86, 0.7);
/// The radius of its little ball, as a share of half the window's shorter side.
const SIZE: f32 = 0.062;
/// Its depth in clip space: just behind the nearest that is drawn, so in front of everything.
const DEPTH: f32 = 0.2;

pub fn paint(
    mut kept: Local<Kept<(), [Arc<Model>; 2]>>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    rig: Res<Rig>,
) {
    let Some(ball) = shown.view.as_ref().and_then(reading::ball) else { return };
    if rig.mode == CameraMode::Orbit || picture.sees(ball.position, ball.half().x * 0.5) {
        return;
    }
    let [pointer, little_ball] =
        kept.get((), || [pointer(), balls::football(true).unlit()].map(Arc::new));
    let world_from_clip = picture.clip_from_world.inverse();
    let on_glass = |at: Vec2| world_from_clip.project_point3(at.extend(DEPTH));
    let middle = on_glass(Vec2::ZERO);
    let (right, up) = (on_glass(Vec2::X) - middle, on_glass(Vec2::Y) - middle);
    let size = right.length().min(up.length()) * SIZE;

    let clip = picture.clip_from_world * ball.position.extend(1.0);
    // A ball behind the camera is shown toward the bottom, however high it flies.
    let toward = if clip.w > 0.0 { clip.xy() } else { vec2(clip.x, clip.y.min(0.0) + clip.w) };
    let spot = on_glass(toward.normalize_or(Vec2::NEG_Y) * REACH);
    let (out, to_eye) = ((spot - middle).normalize(), right.cross(up).normalize());
    let facing = Mat3::from_cols(out, to_eye.cross(out), to_eye);
    let flat = Affine3A::from_mat3_translation(facing * size, spot);
    // Flattened, or perspective would stretch it so far from the middle of the window.
    let spun = Affine3A::from_scale(vec3(1.0, 1.0, 0.1)) * Affine3A::from_quat(ball.rotation);
    picture.put(Layer::Backdrop, little_ball, flat * spun);
    picture.put(Layer::Backdrop, pointer, flat);
}

/// A drop that points along +x.
fn pointer() -> Model {
    let drop = |radius: f32, depth: f32, color: Color| {
        let mut drop = disc(radius, 20).painted(color).unlit();
        let vertices = [vec2(0.55, -0.83), vec2(1.8, 0.0), vec2(0.55, 0.83)];
        drop.fan(vertices.map(|vertex| ((vertex * radius).extend(0.0), color.into())));
        drop.at(Vec3::Z * depth)
    };
    [drop(1.35, -0.12, GOLD), drop(1.55, -0.16, INK)].into_iter().collect()
}
