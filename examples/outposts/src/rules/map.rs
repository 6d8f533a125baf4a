//! The outposts: where they stand, and how they recruit.

use bevy::prelude::*;
use bevy_ggrs::{Rollback, RollbackFrameCount};
use kickback_bevy::BevyGame;
use kickback_netcode::{Seat, hash_of};
use serde::Serialize;

use crate::Outposts;

/// The map is a grid with an outpost somewhere in each cell.
const COLUMNS: i32 = 8;
const ROWS: i32 = 6;
const CELL: Point = Point { x: 126, y: 112 };
/// The furthest that an outpost stands from the middle of its cell, along each axis.
const SCATTER: i32 = 22;
/// The map's width and height.
pub const MAP_SIZE: Point = Point { x: COLUMNS * CELL.x, y: ROWS * CELL.y };

/// The outpost that each seat starts from. However few play, they start far apart.
pub(super) const HOMES: [u8; Outposts::SEATS] =
    [0, 47, 7, 40, 3, 44, 23, 24, 18, 29, 13, 34, 9, 38, 20, 27];
const HOME_SIZE: u8 = 3;

/// A place on the map. The origin is at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

impl Point {
    /// The distance, rounded down.
    pub fn distance(self, other: Point) -> i32 {
        ((self.x - other.x).pow(2) + (self.y - other.y).pow(2)).isqrt()
    }
}

/// A place that recruits units for whoever holds it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[require(Rollback)]
pub struct Outpost {
    /// What orders call it. An `Entity` would not do, since each player's world has its own.
    pub id: u8,
    /// Where it stands.
    pub at: Point,
    /// From 1 to 3. A larger one recruits faster, and for longer.
    pub size: u8,
    /// Who holds it.
    pub owner: Option<Seat>,
    /// Its garrison.
    pub units: u32,
}

impl Outpost {
    /// It recruits until it has this many.
    pub fn capacity(&self) -> u32 {
        20 * u32::from(self.size)
    }

    /// The ticks between two recruits.
    pub fn recruit_ticks(&self) -> i32 {
        60 / (1 + i32::from(self.size))
    }
}

pub(super) fn generate(seed: u64) -> impl Iterator<Item = Outpost> {
    (0..COLUMNS * ROWS).map(move |cell| {
        let id = cell as u8;
        let [x, y, size, units, ..] = hash_of(&(seed, id)).0.to_le_bytes();
        let scatter = |random: u8| i32::from(random) % (2 * SCATTER + 1) - SCATTER;
        let at = Point {
            x: cell % COLUMNS * CELL.x + CELL.x / 2 + scatter(x),
            y: cell / COLUMNS * CELL.y + CELL.y / 2 + scatter(y),
        };
        let size = if HOMES.contains(&id) { HOME_SIZE } else { 1 + size % 2 };
        Outpost { id, at, size, owner: None, units: u32::from(5 * size + units % 6) }
    })
}

pub(super) fn recruit(mut outposts: Query<&mut Outpost>, frame: Res<RollbackFrameCount>) {
    for mut outpost in &mut outposts {
        let due = frame.0 % outpost.recruit_ticks() == 0;
        if due && outpost.owner.is_some() && outpost.units < outpost.capacity() {
            outpost.units += 1;
        }
    }
}
