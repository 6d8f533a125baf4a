//! Every colour in the scene. Strong blue and orange belong to the teams alone.

use bevy::prelude::*;
use kickback_sim::Team;

const fn hex(rgb: u32) -> Color {
    Color::srgb_u8((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

/// A team's colour. Blue and orange stay apart under every common kind of colour blindness.
pub const fn team_color(team: Team) -> Color {
    match team {
        Team::Blue => Color::srgb(0.16, 0.52, 1.0),
        Team::Orange => Color::srgb(1.0, 0.55, 0.12),
    }
}

/// Outlines, eyes and shadows.
pub const INK: Color = hex(0x1d1a40);
pub const CHALK: Color = hex(0xfffdf4);
pub const CREAM: Color = hex(0xf7e6cc);
pub const GOLD: Color = hex(0xffd438);
pub const PINK: Color = hex(0xff7fa8);
pub const PLUM: Color = hex(0x5b4a9e);
pub const LILAC: Color = hex(0xb3a0e6);
pub const MINT: Color = hex(0x6fe6b0);

/// The mown stripes of the pitch.
pub const TURF: [Color; 2] = [hex(0x48bb78), hex(0x35a46f)];
pub const FELT: [Color; 2] = [hex(0x168f88), hex(0x148783)];
pub const MEADOW: Color = hex(0x86cf6c);
pub const SAND: Color = hex(0xf2d2a2);
pub const LEAVES: [Color; 5] =
    [hex(0x3aab7e), hex(0x6cc968), hex(0xff9fbd), hex(0x2c9680), hex(0xffc2d4)];
/// The island's cliffs, from the top down.
pub const ROCK: [Color; 3] = [hex(0xd99a7c), hex(0xb0748a), hex(0x77609f)];
pub const WOOD: Color = hex(0x9a5a48);
/// A crate's frame and its boards.
pub const CRATE: [Color; 2] = [hex(0xfbe3b0), hex(0xd9a468)];
pub const TABLE_BALLS: [Color; 5] = [GOLD, hex(0xf0435a), hex(0x8d55d9), PINK, hex(0x9be04e)];
pub const PARTY: [Color; 4] = [GOLD, PINK, CHALK, MINT];

pub const SUNLIGHT: LinearRgba = LinearRgba::rgb(0.52, 0.47, 0.3);
pub const SHADE: LinearRgba = LinearRgba::rgb(0.45, 0.45, 0.62);
pub const HAZE: Color = hex(0xffe0cc);
/// The sky's colour by angle above the horizon, in degrees.
pub const SKY: [(f32, Color); 9] = [
    (-90.0, hex(0x8d86dd)),
    (-30.0, hex(0xaf9ce8)),
    (-10.0, hex(0xf2b9d6)),
    (-1.0, HAZE),
    (3.0, hex(0xffe9cf)),
    (8.0, hex(0xb5e2ee)),
    (16.0, hex(0x7cc4f5)),
    (40.0, hex(0x559cf0)),
    (90.0, hex(0x4a7fe3)),
];
/// A cloud's underside and its top.
pub const CLOUD: [Color; 2] = [hex(0xe9b4dc), hex(0xfffaf0)];
