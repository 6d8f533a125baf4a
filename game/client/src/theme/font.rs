//! The one font, which is inside the binary.

use bevy::prelude::*;

const FONT: &[u8] = include_bytes!("font/rounded.ttf");
/// Stands for a character that the font lacks.
const MISSING: char = '□';

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    let font = Font::from_bytes(FONT.to_vec());
    fonts.insert(AssetId::default(), font).expect("the default id has no generation to be stale");
}

/// `text` with a box for each character that the font cannot draw.
pub fn drawable(text: &str) -> String {
    let glyphs = swash::FontRef::from_index(FONT, 0).expect("the font is TrueType").charmap();
    text.chars().map(|c| if c.is_ascii() || glyphs.map(c) != 0 { c } else { MISSING }).collect()
}
