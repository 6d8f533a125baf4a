//! Ribbons behind a fast ball and a dashing character.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use kickback_sim::{EffectKind, Role, Team};

use super::palette::*;
use crate::scene::{
    Shown,
    picture::DrawList,
    reading::{self, Thing},
};

/// In seconds.
const LIFETIME: f32 = 0.4;
/// The speeds in m/s at which a trail starts to show and is at its strongest. Running leaves none.
const SPEEDS: [f32; 2] = [10.0, 16.0];
/// A step longer than this, in metres, is a body being put somewhere else.
const BREAK_DISTANCE: f32 = 5.0;

struct Point {
    position: Vec3,
    born: f32,
    strength: f32,
}

#[derive(Default)]
pub struct Trails {
    /// By body, newest first.
    points: BTreeMap<usize, VecDeque<Point>>,
    /// The ball's trail has the colour of the last to kick it.
    kickers: Option<Team>,
}

pub fn paint(
    mut trails: Local<Trails>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else { return };
    for effect in &view.effects {
        if let EffectKind::Kick(seat) = effect.kind {
            trails.kickers = Some(Team::of(seat));
        }
    }
    let characters = reading::characters(view).map(|(_, body)| body);
    for thing in characters.chain(reading::ball(view)) {
        let team =
            if let Role::Player(seat) = thing.role { Some(Team::of(seat)) } else { trails.kickers };
        let points = trails.points.entry(thing.index).or_default();
        extend(points, &thing, time.elapsed_secs());
        if points.iter().any(|point| point.strength > 0.0) {
            let color = team.map_or(CHALK, team_color);
            ribbon(&mut picture, points, thing.half().x, color, time.elapsed_secs());
        }
    }
}

fn extend(points: &mut VecDeque<Point>, thing: &Thing, now: f32) {
    let step = points.front().map_or(f32::INFINITY, |last| last.position.distance(thing.position));
    if step > BREAK_DISTANCE {
        points.clear();
    }
    points.retain(|point| now - point.born < LIFETIME);
    if step > 0.02 {
        let strength = f32::inverse_lerp(SPEEDS[0], SPEEDS[1], thing.velocity.xz().length());
        let strength = strength.clamp(0.0, 1.0);
        points.push_front(Point { position: thing.position, born: now, strength });
    }
}

/// A band of colour with a white core, both facing the eye and tapering with age.
fn ribbon(picture: &mut DrawList, points: &VecDeque<Point>, radius: f32, color: Color, now: f32) {
    let eye = picture.eye;
    for (width, color) in [(0.85, color.to_linear()), (0.3, CHALK.to_linear())] {
        let rung = |(index, point): (usize, &Point)| {
            let along = points[index.saturating_sub(1)].position
                - points[(points.len() - 1).min(index + 1)].position;
            let life = 1.0 - (now - point.born) / LIFETIME;
            let side =
                along.cross(point.position - eye).normalize_or_zero() * radius * width * life;
            let color = color.with_alpha(point.strength * life.sqrt() * 0.75);
            [(point.position - side, color), (point.position + side, color)]
        };
        picture.sketch.ribbon(points.iter().enumerate().map(rung));
    }
}
