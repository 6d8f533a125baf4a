//! The colours and text sizes of every screen.

use bevy::prelude::*;

/// Cards and the HUD's plates.
pub const NIGHT: Color = Color::srgb(0.075, 0.09, 0.2);
/// What is sunk into a card: fields, tracks and lists. Also shadows, and text on a bright fill.
pub const WELL: Color = Color::srgb(0.04, 0.05, 0.125);
/// Ordinary buttons.
pub const SLATE: Color = Color::srgb(0.2, 0.24, 0.46);
/// The main button of a page, and whatever else should be seen first.
pub const SUN: Color = Color::srgb(1.0, 0.83, 0.22);
/// Ready, agreed, healthy.
pub const MINT: Color = Color::srgb(0.36, 0.9, 0.62);
/// Trouble.
pub const CORAL: Color = Color::srgb(1.0, 0.45, 0.45);
/// Text.
pub const CHALK: Color = Color::srgb(0.97, 0.98, 1.0);
/// Text that explains other text.
pub const HAZE: Color = Color::srgb(0.64, 0.69, 0.88);

/// Hints and figures.
pub const SMALL: f32 = 16.0;
/// Buttons, names and sentences.
pub const BODY: f32 = 20.0;
/// A page's title.
pub const HEADING: f32 = 34.0;
/// The logo, the countdown and the final score.
pub const HUGE: f32 = 76.0;
