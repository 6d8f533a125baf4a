//! The table: a rack of numbered balls, a goal at each end, and a cue ball for each player.

use std::f32::consts::PI;

use rapier3d::math::Vector;

use super::{
    Layout,
    enclosure::{Enclosure, WALL_THICKNESS},
    for_team, turn,
};
use crate::{Arena, Pose, Role, Shape, Team, dice::Dice, tuning::*};

const TABLE: Enclosure = Enclosure {
    half_size: [7.5, 7.5],
    height: 5.0,
    wall_height: 0.7,
    corner: 1.5,
    goal_size: Some([1.8, 1.3, 1.4]),
};
const SPOTS: [Vector; 4] = [
    Vector::new(-5.0, CUE_BALL_RADIUS, 0.0),
    Vector::new(-5.0, CUE_BALL_RADIUS, 2.5),
    Vector::new(-5.0, CUE_BALL_RADIUS, -2.5),
    Vector::new(-3.5, CUE_BALL_RADIUS, 4.5),
];
/// Between the centres of neighbours in the rack, in metres.
const RACK_SPACING: f32 = 2.0 * TABLE_BALL_RADIUS + 0.06;

pub fn table(dice: &mut Dice) -> Layout {
    let mut layout = TABLE.build(Arena::Table);
    // A hexagon: rows of 3, 4, 5, 4 and 3.
    let rack = (-2..=2_i8).flat_map(|row| {
        let count = 5 - row.abs();
        let along = move |place| f32::from(place) - f32::from(count - 1) / 2.0;
        (0..count).map(move |place| Vector::new(f32::from(row) * 0.866, 0.0, along(place)))
    });
    let rotation = turn(Vector::Y, dice.within(PI));
    for (number, place) in (1..=TABLE_BALLS).zip(rack) {
        let position = (rotation * place * RACK_SPACING).with_y(TABLE_BALL_RADIUS);
        layout.add(Role::TableBall(number), Shape::Ball(TABLE_BALL_RADIUS), Pose::at(position));
    }
    layout.add_characters(Shape::Ball(CUE_BALL_RADIUS), SPOTS);
    layout
}

/// Where the ball of a team's `count`th goal is put on show, on top of a side wall.
pub fn shelf(team: Team, count: u8) -> Vector {
    let along = (f32::from(count) - 5.5) * RACK_SPACING;
    let (height, side) = (TABLE.wall_height, TABLE.half_size[1] + WALL_THICKNESS / 2.0);
    for_team(team, Vector::new(along, height + TABLE_BALL_RADIUS, -side))
}
