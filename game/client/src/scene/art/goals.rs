//! A goal's frame and net.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::Team;

use super::{field, palette::*};
use crate::scene::{
    model::Model,
    picture::{DrawList, Layer},
    shapes::*,
};

/// A goal is faintest and whole at these distances from the eye, as multiples of its half width.
const FADE: [f32; 2] = [2.0, 2.8];

pub struct Goal {
    frame: Arc<Model>,
    net: Arc<Model>,
    /// The top of the back of the net.
    back: Vec3,
    mouth: f32,
}

impl Goal {
    /// The goal that `team` defends, `line` metres from the centre. `size` is half the width, the
    /// height and the depth.
    pub fn new(team: Team, line: f32, size: [f32; 3], plain: bool) -> Goal {
        let place =
            |model: Model| Arc::new(field::at_end(team, model.at(Vec3::X * -line)).tinted());
        let side = if team == Team::Blue { -1.0 } else { 1.0 };
        Goal {
            frame: place(frame(size, team_color(team), plain)),
            net: place(net(size, team_color(team))),
            back: vec3(side * (line + size[2]), size[1], 0.0),
            mouth: size[0],
        }
    }

    /// Fades when the eye is close behind it, or a keeper would watch the match through a net.
    pub fn put(&self, picture: &mut DrawList) {
        let in_front = (picture.eye.x - self.back.x) * -self.back.x.signum();
        let range = (picture.eye.distance(self.back) / self.mouth).max(in_front / self.mouth * 2.0);
        let whole = f32::inverse_lerp(FADE[0], FADE[1], range).clamp(0.0, 1.0);
        let alpha = |least: f32| LinearRgba::WHITE.with_alpha(least.lerp(1.0, whole));
        let layer = if whole < 1.0 { Layer::Soft } else { Layer::Solid };
        picture.put_tinted(layer, &self.frame, Affine3A::IDENTITY, alpha(0.14));
        picture.put_tinted(Layer::Soft, &self.net, Affine3A::IDENTITY, alpha(0.1));
    }
}

/// For blue's end, with the goal line at x = 0, as the net is.
fn frame(size: [f32; 3], color: Color, plain: bool) -> Model {
    let [mouth, bar, depth] = size;
    let sides = if plain { 6 } else { 12 };
    let radius = bar * 0.04 + 0.06;
    let (x, y, z) = (-radius, bar + radius, mouth + radius);
    let striped = |from: Vec3, to: Vec3, bands: u32| -> Model {
        let at = |band| from.lerp(to, band as f32 / bands as f32);
        let band = |band: u32| {
            let paint = if band.is_multiple_of(2) { CHALK } else { color };
            rod(at(band), at(band + 1), radius, sides).painted(paint)
        };
        (0..bands).map(band).collect()
    };
    let stay = |from, to| rod(from, to, radius * 0.4, sides / 2 + 1).painted(CHALK);
    let mut frame = striped(vec3(x, y, -z), vec3(x, y, z), 9);
    frame.add(stay(vec3(-depth, bar, -mouth), vec3(-depth, bar, mouth)));
    for side in [-1.0, 1.0] {
        let (corner, back) = (vec3(x, y, z * side), vec3(-depth, bar, mouth * side));
        frame.add(striped(corner.with_y(0.0), corner, 5));
        frame.add(sphere(radius * 1.55, sides).at(corner).painted(color));
        frame.add(stay(corner, back));
        frame.add(stay(back, back.with_y(0.0)));
    }
    frame.glossy(0.6)
}

/// Cords over a faint sheet, which keeps the net's shape when the cords are thinner than a pixel.
fn net(size: [f32; 3], color: Color) -> Model {
    let [mouth, bar, depth] = size;
    let mesh = bar * 0.08 + 0.14;
    let sheet = |corner: Vec3, across: Vec3, up: Vec3| {
        let mut sheet = Model::default();
        let mut strip = |from: Vec3, along: Vec3, wide: Vec3, color: Color| {
            let vertices = [from, from + along, from + along + wide, from + wide];
            sheet.fan(vertices.map(|vertex| (vertex, color.into())));
        };
        strip(corner, across, up, color.with_alpha(0.16));
        for (along, apart) in [(across, up), (up, across)] {
            let cords = (apart.length() / mesh).round().min(40.0);
            for cord in 1..cords as u32 {
                let from = corner + apart * cord as f32 / cords;
                strip(from, along, apart.normalize() * mesh * 0.09, CHALK.with_alpha(0.7));
            }
        }
        sheet
    };
    let (foot, out) = (vec3(-depth, 0.0, -mouth), Vec3::X * depth);
    let (across, up) = (Vec3::Z * 2.0 * mouth, Vec3::Y * bar);
    let sheets =
        [(foot, across, up), (foot, out, up), (foot + across, out, up), (foot + up, out, across)];
    sheets.into_iter().map(|(corner, across, up)| sheet(corner, across, up)).collect()
}
