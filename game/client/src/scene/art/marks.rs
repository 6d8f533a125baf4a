//! Marks on the ground: where the ball will come down, the player's aim and cooldown, and the blobs
//! that stand in for shadows on the lowest quality.

use std::f32::consts::TAU;

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{Character, Role, Scene, Shape};

use super::{
    field::{COAT, MAX_FIXTURES},
    palette::*,
};
use crate::scene::{
    CameraMode, Rig, Shown,
    model::Model,
    picture::DrawList,
    reading::{self, Thing, level},
};

/// Beyond this distance, in metres, a crate gets no blob.
const BLOB_RANGE: f32 = 26.0;
/// In metres.
const AIM_LENGTH: f32 = 7.0;

/// Draws on the floor and the ramps.
struct Chalk<'a> {
    sketch: &'a mut Model,
    /// Each ramp's own space from the world's, and its half extents.
    ramps: Vec<(Affine3A, Vec3)>,
}

pub fn paint(
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    rig: Res<Rig>,
    window: Single<&Window>,
) {
    let Some(view) = &shown.view else { return };
    let (plain, eye) = (picture.is_plain(), picture.eye);
    let has_blob = |thing: &Thing| match (thing.role, thing.shape) {
        (Role::Player(seat), _) => reading::character(view, Some(seat)).is_some(),
        (_, Shape::Cuboid(_)) => {
            let lowest = thing.position.y < thing.half().y * 2.0 || thing.velocity.y.abs() > 0.5;
            lowest && thing.position.distance(eye) < BLOB_RANGE
        }
        _ => true,
    };
    let blobs: Vec<_> = reading::things(view).filter(|thing| plain && has_blob(thing)).collect();
    let mut chalk = Chalk::new(&mut picture.sketch, &view.scene);
    blobs.iter().for_each(|thing| chalk.blob(thing));

    if let Some(ball) = reading::ball(view) {
        // The outer ring closes in on the inner as the ball comes down.
        let (at, radius) = (ball.position.xz(), ball.half().x);
        let height = (ball.position.y - radius - chalk.ground(at).y).clamp(0.0, 8.0);
        chalk.ring(at, radius * 1.15, 0.1, [0.0, 1.0], CHALK.with_alpha(0.75));
        let color = PINK.with_alpha(height.min(0.9));
        chalk.ring(at, radius * 1.15 + height * 0.22, 0.14, [0.0, 1.0], color);
    }
    if let Some((character, body)) = reading::character(view, shown.mine) {
        let pointed = window.cursor_position().and_then(|cursor| rig.ground_point(cursor));
        let aim = match (rig.aim, rig.mode) {
            (None, CameraMode::Overview) => pointed.map(|point| point - body.position.xz()),
            (aim, _) => Some(aim.unwrap_or(rig.forward()).normalize_or_zero() * AIM_LENGTH),
        };
        chalk.player(character, &body, aim, rig.forward());
    }
}

impl Chalk<'_> {
    fn new<'a>(sketch: &'a mut Model, scene: &Scene) -> Chalk<'a> {
        let ramps = scene.fixed.iter().filter(|(part, _)| part.role == Role::Ramp);
        let ramps = ramps.map(|(part, pose)| {
            (reading::place(pose).inverse(), reading::half_extents(part.shape))
        });
        Chalk { sketch, ramps: ramps.take(MAX_FIXTURES).collect() }
    }

    /// The point just above the ground, and above its paint, at `(x, z)`.
    fn ground(&self, at: Vec2) -> Vec3 {
        let tops = self.ramps.iter().filter_map(|(to_ramp, half)| {
            let (foot, up) =
                (to_ramp.transform_point3(level(at)), to_ramp.transform_vector3(Vec3::Y));
            let height = (half.y - foot.y) / up.y;
            (foot + up * height).xz().abs().cmple(half.xz()).all().then_some(height)
        });
        level(at).with_y(tops.fold(0.0, f32::max) + 4.0 * COAT)
    }

    fn patch<const N: usize>(&mut self, vertices: [Vec2; N], color: Color) {
        let color = color.into();
        self.sketch.fan(vertices.map(|vertex| (self.ground(vertex), color)));
    }

    /// `turns` are where it starts and ends, as shares of a circle.
    fn ring(&mut self, at: Vec2, radius: f32, width: f32, turns: [f32; 2], color: Color) {
        const STEPS: usize = 36;
        let color = color.into();
        let rungs: [_; STEPS + 1] = std::array::from_fn(|step| {
            let out = Vec2::from_angle(turns[0].lerp(turns[1], step as f32 / STEPS as f32) * TAU);
            [radius, radius + width].map(|radius| (self.ground(at + out * radius), color))
        });
        self.sketch.ribbon(rungs);
    }

    fn blob(&mut self, thing: &Thing) {
        let (at, radius) = (thing.position.xz(), thing.half().x);
        let color = INK.with_alpha(0.42);
        if let Shape::Cuboid(_) = thing.shape {
            let axes = [Vec3::X, Vec3::Z].map(|axis| (thing.rotation * axis).xz());
            let side = if axes[0].length() > 0.7 { axes[0] } else { axes[1] };
            let vertex = side.normalize_or_zero().rotate(Vec2::splat(radius * 1.25));
            let vertices = [vertex, vertex.perp(), -vertex, -vertex.perp()];
            self.patch(vertices.map(|vertex| at + vertex), color);
        } else {
            let vertex = |step| at + Vec2::from_angle(step as f32 / 12.0 * TAU) * radius * 1.08;
            self.patch::<12>(std::array::from_fn(vertex), color);
        }
    }

    /// A ring that fills as the kick comes back, and arrows along `aim` that are gold once it has.
    fn player(&mut self, character: &Character, body: &Thing, aim: Option<Vec2>, ahead: Vec2) {
        let (at, radius) = (body.position.xz(), body.half().x + 0.28);
        let ready = character.cooldown <= 0.0;
        let color = if ready { GOLD } else { CHALK };
        // It fills from the side nearest the camera, which the body does not hide.
        let (near, filled) = (ahead.to_angle() / TAU + 0.5, (1.0 - character.cooldown) / 2.0);
        self.ring(at, radius - 0.04, 0.24, [0.0, 1.0], INK.with_alpha(0.55));
        self.ring(at, radius, 0.16, [near - filled, near + filled], color);

        let Some((aim, length)) = aim.map(Vec2::normalize_and_length) else { return };
        // From behind, only arrows that are wider than the body can be seen past it.
        let (wing, spacing) = if body.half().y > body.half().x { (1.15, 1.5) } else { (0.34, 0.7) };
        let reach = (1..12).map(|step| radius + step as f32 * spacing);
        for distance in reach.take_while(|&distance| distance < length.max(2.0)) {
            let (tip, sweep) = (vec2(distance, 0.0), vec2(-0.7, 1.0) * wing);
            let (left, right, thick) =
                (tip + sweep, tip + sweep.with_y(-wing), Vec2::X * (0.12 + wing * 0.33));
            let vertices = [tip, left, left + thick, tip + thick, right + thick, right];
            let vertices = vertices.map(|vertex| at + aim.rotate(vertex));
            let fade = 1.0 - 0.6 * distance / length.max(2.0);
            self.patch(vertices, color.with_alpha(fade * if ready { 0.85 } else { 0.2 }));
        }
    }
}
