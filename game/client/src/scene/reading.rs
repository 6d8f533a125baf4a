//! Questions about a view, answered in Bevy's types. A view may come from a file, so an index in it
//! is never trusted.

use bevy::{math::Affine3A, prelude::*};
use kickback_protocol::Seat;
use kickback_sim::{Character, Pose, Role, Scene, Shape, View};

/// Times a half size, the four corners of a field.
pub const CORNERS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];

/// A moving thing.
#[derive(Clone, Copy)]
pub struct Thing {
    /// Its place in the view's lists.
    pub index: usize,
    pub role: Role,
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
}

impl Thing {
    /// Half its size along its own axes.
    pub fn half(&self) -> Vec3 {
        half_extents(self.shape)
    }
}

pub fn half_extents(shape: Shape) -> Vec3 {
    match shape {
        Shape::Ball(radius) => Vec3::splat(radius),
        Shape::Cuboid(half) => half.into(),
        Shape::Capsule { half_height, radius } => vec3(radius, half_height + radius, radius),
    }
}

pub fn place(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into())
}

/// The world's `(x, z)` as a point at height 0.
pub fn level(flat: Vec2) -> Vec3 {
    vec3(flat.x, 0.0, flat.y)
}

pub fn thing(view: &View, index: usize) -> Option<Thing> {
    let (part, body) = (view.scene.moving.get(index)?, view.bodies.get(index)?);
    Some(Thing {
        index,
        role: part.role,
        shape: part.shape,
        position: body.pose.position.into(),
        rotation: Quat::from_array(body.pose.rotation),
        velocity: body.velocity.into(),
    })
}

/// Everything that moves, the bodies of empty seats included.
pub fn things(view: &View) -> impl Iterator<Item = Thing> {
    (0..view.bodies.len()).filter_map(|index| thing(view, index))
}

/// The match ball, which the table has none of.
pub fn ball(view: &View) -> Option<Thing> {
    things(view).find(|thing| thing.role == Role::Ball)
}

pub fn characters(view: &View) -> impl Iterator<Item = (&Character, Thing)> {
    view.characters.iter().filter_map(|character| Some((character, thing(view, character.body)?)))
}

pub fn character(view: &View, seat: Option<Seat>) -> Option<(&Character, Thing)> {
    characters(view).find(|(character, _)| Some(character.seat) == seat)
}

/// The height of the highest fixed part whose role is `counted`.
pub fn top(scene: &Scene, counted: impl Fn(Role) -> bool) -> f32 {
    let tops = scene.fixed.iter().filter(|(part, _)| counted(part.role)).map(|(part, pose)| {
        pose.position[1] + place(pose).matrix3.row(1).abs().dot(half_extents(part.shape).into())
    });
    tops.fold(0.0, f32::max)
}
