//! The stands along both sides of the pitch, their bunting and their crowd.

use std::f32::consts::PI;

use bevy::prelude::*;
use kickback_protocol::Team;
use rand::Rng;

use super::{dice, field, palette::*};
use crate::scene::{model::Model, shapes::*};

const TIERS: u32 = 3;
/// The depth and the height of a tier, in metres.
const TIER: Vec2 = vec2(1.5, 0.7);
/// From the field to the first tier, in metres.
const GANGWAY: f32 = 2.4;
/// Each team's fans jump in this many groups, each to its own beat.
pub const GROUPS: usize = 3;

/// The middle of a tier's top, on the +z side.
fn tier(half: Vec2, row: u32) -> Vec3 {
    vec3(0.0, (row + 1) as f32 * TIER.y, half.y + GANGWAY + (row as f32 + 0.5) * TIER.x)
}

pub fn stands(half: Vec2, plain: bool) -> Model {
    let length = half.x * 0.8;
    let mut stand = Model::default();
    for row in 0..TIERS {
        let top = tier(half, row);
        let step = cuboid(vec3(length, top.y / 2.0, TIER.x / 2.0));
        stand.add(step.at(top.with_y(top.y / 2.0)).painted(LILAC.mix(&CHALK, row as f32 * 0.2)));
    }
    let back = tier(half, TIERS).z - TIER.x * 0.4;
    let tops = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|along| vec3(along * length, 6.6, back));
    for top in tops {
        stand.add(rod(top.with_y(0.0), top, 0.1, 5).painted(CHALK));
        stand.add(sphere(0.26, if plain { 4 } else { 8 }).at(top).painted(GOLD));
    }
    stand.add(tops.windows(2).map(|ends| bunting(ends[0], ends[1])).collect());
    stand.add(stand.clone().turned(Quat::from_rotation_y(PI)));
    stand
}

fn bunting(from: Vec3, to: Vec3) -> Model {
    const FLAGS: usize = 10;
    let hang = |flag: usize| {
        let along = flag as f32 / FLAGS as f32;
        from.lerp(to, along) - Vec3::Y * (0.2 + 4.0 * along * (1.0 - along))
    };
    let mut front = Model::default();
    for flag in 0..FLAGS {
        let (left, right) = (hang(flag), hang(flag + 1));
        let tip = left.midpoint(right) - Vec3::Y * 0.95;
        front.fan([left, tip, right].map(|corner| (corner, PARTY[flag % PARTY.len()].into())));
    }
    front.add(front.clone().inside_out());
    front
}

/// The fans behind `team`'s half, in their groups.
pub fn crowd(half: Vec2, team: Team, plain: bool) -> [Model; GROUPS] {
    let mut dice = dice(team.index() as u64);
    let mut groups = <[Model; GROUPS]>::default();
    let spacing = if plain { 2.2 } else { 1.15 };
    let seats = (0..TIERS).flat_map(|row| {
        let count = (half.x * 0.8 / spacing).min(40.0) as u32;
        (0..count).map(move |seat| tier(half, row).with_x(-(seat as f32 + 0.55) * spacing))
    });
    for (seat, side) in seats.flat_map(|seat| [(seat, 1.0), (seat, -1.0)]) {
        if dice.random_bool(0.2) {
            continue;
        }
        let color = match dice.random_range(0..10) {
            index @ 0..3 => PARTY[index],
            _ => team_color(team).mix(&CHALK, dice.random_range(0.1..0.5)),
        };
        let heading = PI * f32::from(side > 0.0) + dice.random_range(-0.4..0.4);
        let fan = fan(color, plain)
            .scaled(Vec3::splat(dice.random_range(0.85..1.15)))
            .turned(Quat::from_rotation_y(heading))
            .at(seat * vec3(1.0, 1.0, side) + Vec3::X * dice.random_range(-0.15..0.15));
        groups[dice.random_range(0..GROUPS)].add(fan);
    }
    groups.map(|group| field::at_end(team, group))
}

fn fan(color: Color, plain: bool) -> Model {
    let profile =
        [(0.34, 0.0), (0.39, 0.3), (0.38, 0.66), (0.26, 0.94), (0.0, 1.04)].map(Vec2::from);
    if plain {
        return lathe(&[vec2(0.42, 0.0), vec2(0.38, 0.8), profile[4]], 5).painted(color);
    }
    let mut fan = lathe(&profile, 9).painted(color);
    for x in [-0.13, 0.13] {
        fan.add(panel(vec2(0.04, 0.075)).at(vec3(x, 0.66, 0.385)).painted(INK));
    }
    fan
}
