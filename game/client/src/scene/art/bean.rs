//! A character's models. It looks along +z, and its centre is the origin.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use bevy::{math::Affine3A, prelude::*};
use kickback_protocol::Seat;
use kickback_sim::{SEATS, Team};

use super::{digits::digits, palette::*};
use crate::scene::{
    model::Model,
    picture::{DrawList, Layer},
    shapes::*,
};

/// Models are made at this radius, in metres, and scaled to the body's.
pub const RADIUS: f32 = 0.55;
/// In metres.
const OUTLINE: f32 = 0.04;
/// From the middle of the face to each eye, in metres.
const EYE: f32 = 0.19;

/// What a face shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Keen,
    Blink,
    Fierce,
    Glad,
    Sad,
}

const MOODS: [Mood; 5] = [Mood::Keen, Mood::Blink, Mood::Fierce, Mood::Glad, Mood::Sad];

/// The parts of the characters in one arena.
pub struct Beans {
    /// By seat.
    pub bodies: [Arc<Model>; 8],
    /// By mood. The origin of faces and pupils is the middle of the head.
    faces: [Arc<Model>; 5],
    pupils: Arc<Model>,
    pub limb: Arc<Model>,
    /// What bots wear.
    pub aerial: Arc<Model>,
    pub ghost: Arc<Model>,
}

impl Beans {
    /// `waist` is half the height of the body's straight part.
    pub fn new(waist: f32, plain: bool) -> Beans {
        let sides = if plain { 12 } else { 28 };
        let crown = Vec3::Y * waist;
        let limb = outlined(sphere(0.15, sides / 2).tinted(), 0.03);
        let mut aerial = rod(Vec3::ZERO, Vec3::Y * 0.3, 0.025, 5).painted(INK);
        aerial.add(sphere(0.08, sides / 2).at(Vec3::Y * 0.33).painted(GOLD));
        let pupil = |x: f32| {
            let mut pupil = oval(vec2(0.068, 0.095)).painted(INK);
            pupil.add(disc(0.026, 6).at(vec3(0.022, 0.038, 0.006)).painted(CHALK));
            pupil.at(vec3(x * 0.92, 0.03, 0.04))
        };
        Beans {
            bodies: SEATS.map(|seat| body(seat, waist, sides).into()),
            faces: MOODS
                .map(|mood| wrapped(face(mood).at(crown), waist, RADIUS).at(-crown).unlit().into()),
            pupils: wrapped([-EYE, EYE].map(pupil).into_iter().collect(), 0.0, RADIUS)
                .unlit()
                .into(),
            limb: limb.into(),
            aerial: aerial.at(Vec3::Y * (waist + RADIUS)).into(),
            ghost: capsule(waist, RADIUS * 0.85, 12).tinted().into(),
        }
    }

    /// Puts a face on the head at `head`, with its eyes on `watched`.
    pub fn put_face(
        &self,
        picture: &mut DrawList,
        head: Affine3A,
        mood: Mood,
        watched: Option<Vec3>,
    ) {
        picture.put(Layer::Backdrop, &self.faces[mood as usize], head);
        if !matches!(mood, Mood::Blink | Mood::Glad) {
            let toward = watched.map_or(Vec3::Z, |point| head.inverse().transform_point3(point));
            let glance = (toward.normalize_or_zero() * 0.09).with_z(1.0).normalize();
            let glance = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Z, glance));
            picture.put(Layer::Backdrop, &self.pupils, head * glance);
        }
    }
}

fn outlined(mut shape: Model, width: f32) -> Model {
    shape.add(shape.outline(width, INK));
    shape
}

fn oval(radii: Vec2) -> Model {
    disc(1.0, 14).scaled(radii.extend(1.0))
}

/// Blue has round ears and orange has horns, so that the teams differ in shape too.
fn body(seat: Seat, waist: f32, sides: u32) -> Model {
    let (color, crown) = (team_color(Team::of(seat)), Vec3::Y * waist);
    let mut body = outlined(capsule(waist, RADIUS, sides).painted(color), OUTLINE);
    for side in [-1.0, 1.0] {
        let ear = match Team::of(seat) {
            Team::Blue => sphere(0.19, sides / 2 + 2).scaled(vec3(1.0, 1.0, 0.7)).painted(color),
            Team::Orange => {
                let profile = [(0.14, -0.14), (0.115, 0.06), (0.05, 0.22), (0.0, 0.26)];
                lathe(&profile.map(Vec2::from), sides / 2).painted(CHALK)
            }
        };
        let ear = outlined(ear, OUTLINE * 0.8).at(Vec3::Y * (RADIUS + 0.09));
        body.add(ear.turned(Quat::from_rotation_z(side * 0.62)).at(crown));
    }
    if waist > 0.2 {
        let shorts = [-1.5, -1.15, -0.8, -0.45, -0.2].map(Vec2::from_angle);
        let shorts = lathe(&shorts.map(|at| at * (RADIUS + 0.015)), sides);
        body.add(shorts.at(-crown).painted(CHALK));
        let number = digits(seat.index() as u8 / 2 + 1, 0.4).at(vec3(0.0, 0.08, 0.015));
        body.add(wrapped(number, waist, RADIUS).turned(Quat::from_rotation_y(PI)).painted(CHALK));
    }
    body.glossy(0.8)
}

/// A flat face, without its pupils.
fn face(mood: Mood) -> Model {
    let curve = |half_width: f32, bend: f32| {
        let points =
            [-1.0, -0.5, 0.0, 0.5, 1.0_f32].map(|x| vec2(x * half_width, bend * (x * x - 0.5)));
        stroke(&points, 0.04).painted(INK)
    };
    let mouth = match mood {
        Mood::Keen | Mood::Blink => curve(0.09, 0.05),
        Mood::Fierce => oval(vec2(0.07, 0.06)).painted(INK),
        Mood::Glad => arc([0.0, 0.14], [PI, TAU], 8).at(Vec3::Y * 0.05).painted(INK),
        Mood::Sad => curve(0.09, -0.06),
    };
    let mut face = mouth.at(Vec3::Y * -0.2);
    for side in [-1.0, 1.0] {
        let mut eye = match mood {
            Mood::Blink => curve(0.1, 0.04),
            Mood::Glad => curve(0.1, -0.09),
            Mood::Keen | Mood::Fierce | Mood::Sad => oval(vec2(0.135, 0.16)).painted(CHALK),
        };
        if matches!(mood, Mood::Fierce | Mood::Sad) {
            let slant = if mood == Mood::Fierce { 0.06 } else { -0.05 };
            let brow = stroke(&[vec2(-0.12 * side, -slant), vec2(0.12 * side, slant)], 0.07);
            eye.add(brow.at(vec3(0.0, 0.14, 0.03)).painted(INK));
        }
        face.add(eye.at(vec3(side * EYE, 0.04, 0.0)));
        face.add(oval(vec2(0.07, 0.045)).at(vec3(side * 0.33, -0.16, 0.0)).painted(PINK));
    }
    face.at(Vec3::Z * 0.02)
}
