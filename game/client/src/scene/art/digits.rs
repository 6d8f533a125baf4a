//! Numbers drawn with a round pen, for shirts and the table's balls.

use bevy::prelude::*;

use crate::scene::{model::Model, shapes::stroke};

/// Each digit as one stroke on a grid 4 wide and 8 high. A point is written `xy`.
const STROKES: [&[u8]; 10] = [
    &[10, 30, 42, 46, 38, 18, 6, 2, 10],
    &[6, 28, 24, 20],
    &[7, 18, 38, 47, 45, 1, 0, 40],
    &[7, 18, 38, 47, 45, 24, 43, 41, 30, 10, 1],
    &[30, 34, 38, 2, 42],
    &[48, 8, 5, 35, 44, 41, 30, 10, 1],
    &[38, 18, 6, 1, 10, 30, 41, 44, 35, 15, 4],
    &[8, 48, 24, 10],
    &[24, 5, 7, 18, 38, 47, 45, 24, 3, 1, 10, 30, 41, 43, 24],
    &[10, 30, 42, 47, 38, 18, 7, 4, 13, 33, 44],
];

/// `number`, centred on the origin and looking along +z.
pub fn digits(number: u8, height: f32) -> Model {
    let text = number.to_string();
    let digit = |(place, digit): (usize, u8)| {
        let left = (place as f32 - (text.len() - 1) as f32 / 2.0) * 6.2 - 2.0;
        let point = |&xy: &u8| vec2(f32::from(xy / 10) + left, f32::from(xy % 10) - 4.0);
        let points: Vec<_> = STROKES[usize::from(digit - b'0')].iter().map(point).collect();
        stroke(&points, 1.8)
    };
    text.bytes().enumerate().map(digit).collect::<Model>().scaled(Vec3::splat(height / 8.0))
}
