//! The stands along both sides of the pitch, their bunting and their crowd.

use std::f32::consts::PI;

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::Team;
use rand::RngExt;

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
        front.fan([left, tip, right].map(|vertex| (vertex, PARTY[flag % PARTY.len()].into())));
    }
    front.add(front.clone().inside_out());
    front
}

/// Where the fans of blue's half stand.
pub fn seats(half: Vec2, plain: bool) -> Vec<Affine3A> {
    let spacing = if plain { 1.9 } else { 1.15 };
    let count = (half.x * 0.8 / spacing).min(40.0) as u32;
    let seats = (0..TIERS * count).flat_map(|index| {
        let seat = tier(half, index / count).with_x(-((index % count) as f32 + 0.55) * spacing);
        [(PI, seat), (0.0, seat.with_z(-seat.z))]
    });
    let place =
        |(heading, at)| Affine3A::from_rotation_translation(Quat::from_rotation_y(heading), at);
    seats.map(place).collect()
}

/// Where they stand at blue's end of a table of this half size, on grass at height `grass`.
pub fn around_table(half: Vec2, grass: f32) -> Vec<Affine3A> {
    let place = |index: u32| {
        let along = index as f32 / 5.5 - 1.0;
        let back = 3.4 + (index % 2) as f32 * 1.5 - along * along;
        let at = vec3(-half.x - back, grass, along * half.y);
        // They lean back to see over the edge, which also shows their faces to the camera.
        let turn = Quat::from_euler(EulerRot::YXZ, PI / 2.0, -0.25, 0.0);
        Affine3A::from_scale_rotation_translation(Vec3::splat(1.5), turn, at)
    };
    (0..12).map(place).collect()
}

/// The fans of `team` on most of blue's `seats`, turned to its own end, in their groups.
pub fn crowd(seats: &[Affine3A], team: Team, plain: bool) -> [Model; GROUPS] {
    let mut dice = dice(team.index() as u64);
    let mut groups = <[Model; GROUPS]>::default();
    for &seat in seats {
        if dice.random_bool(0.15) {
            continue;
        }
        let color = match dice.random_range(0..10) {
            index @ 0..3 => PARTY[index],
            _ => team_color(team).mix(&CHALK, dice.random_range(0.1..0.5)),
        };
        let fan = fan(color, plain)
            .scaled(Vec3::splat(dice.random_range(0.85..1.15)))
            .turned(Quat::from_rotation_y(dice.random_range(-0.4..0.4)))
            .at(Vec3::X * dice.random_range(-0.15..0.15));
        groups[dice.random_range(0..GROUPS)].add(fan.placed(seat));
    }
    groups.map(|group| field::at_end(team, group))
}

fn fan(color: Color, plain: bool) -> Model {
    let profile =
        [(0.34, 0.0), (0.39, 0.3), (0.38, 0.66), (0.26, 0.94), (0.0, 1.04)].map(Vec2::from);
    let rough = [profile[1].with_y(0.0), vec2(0.37, 0.8), profile[4]];
    let mut fan = if plain { lathe(&rough, 6) } else { lathe(&profile, 9) }.painted(color);
    for x in [-0.13, 0.13] {
        fan.add(panel(vec2(0.04, 0.075)).at(vec3(x, 0.66, 0.385)).painted(INK));
    }
    fan
}
