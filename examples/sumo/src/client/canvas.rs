//! A square of pixels, with the few shapes and the text that the game needs.

use std::f32::consts::TAU;

use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// The side, in pixels. `web/index.html` has the same.
pub const SIZE: usize = 680;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// Whatever is drawn past its edges is left out.
pub struct Canvas(Vec<Colour>);

impl Canvas {
    pub fn new() -> Canvas {
        Canvas(vec![Colour::default(); SIZE * SIZE])
    }

    /// Row by row.
    pub fn pixels(&self) -> &[Colour] {
        &self.0
    }

    /// A stripe from the left edge to the right.
    pub fn stripe(&mut self, top: f32, height: f32, colour: Colour) {
        for y in top as i32..(top + height) as i32 {
            self.span(0, SIZE as i32, y, colour, 1.0);
        }
    }

    pub fn disc(&mut self, middle: Vec2, radius: f32, colour: Colour) {
        for y in (middle.y - radius) as i32..=(middle.y + radius) as i32 + 1 {
            let height = y as f32 - middle.y;
            let half_chord =
                |radius: f32| (radius.max(0.0).powi(2) - height.powi(2)).max(0.0).sqrt();
            let chord = |half: f32| [middle.x - half, middle.x + half].map(|x| x.ceil() as i32);
            let [left, right] = chord(half_chord(radius + 0.5));
            let [solid_left, solid_right] = chord(half_chord(radius - 0.5));
            self.span(solid_left, solid_right, y, colour, 1.0);
            // The rim's pixels are partly covered, which lets a disc move by less than a pixel.
            for x in (left..solid_left).chain(solid_right..right) {
                let coverage = radius + 0.5 - middle.distance(Vec2::new(x as f32, y as f32));
                self.span(x, x + 1, y, colour, coverage);
            }
        }
    }

    /// This `share` of a circle, clockwise from the top.
    pub fn arc(&mut self, middle: Vec2, radius: f32, share: f32, colour: Colour) {
        for along in (0..=(TAU * radius * share) as u32).step_by(2) {
            let direction = Vec2::from_angle(along as f32 / radius).rotate(Vec2::NEG_Y);
            self.disc(middle + direction * radius, 2.5, colour);
        }
    }

    /// One line of text around `middle`.
    pub fn text(&mut self, middle: Vec2, size: RasterHeight, text: &str, colour: Colour) {
        let advance = get_raster_width(FontWeight::Bold, size);
        let left = middle.x as i32 - (text.chars().count() * advance / 2) as i32;
        let top = middle.y as i32 - size.val() as i32 / 2;
        for (left, letter) in (left..).step_by(advance).zip(text.chars()) {
            let Some(glyph) = get_raster(letter, FontWeight::Bold, size) else { continue };
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &ink) in (left..).zip(row).filter(|&(_, &ink)| ink > 0) {
                    self.span(x, x + 1, y, colour, f32::from(ink) / 255.0);
                }
            }
        }
    }

    /// Paints a row from `left` up to `right`. `coverage` is from 0 to 1.
    fn span(&mut self, left: i32, right: i32, y: i32, colour: Colour, coverage: f32) {
        if !(0..SIZE as i32).contains(&y) {
            return;
        }
        let [left, right] = [left, right].map(|x| x.clamp(0, SIZE as i32) as usize);
        let pixels = &mut self.0[y as usize * SIZE..][left..right];
        let opacity = u16::from((f32::from(colour[3]) * coverage) as u8);
        if opacity == 255 {
            return pixels.fill(colour);
        }
        let mix = |old, new| ((old as u16 * (255 - opacity) + new as u16 * opacity) / 255) as u8;
        for [r, g, b, _] in pixels {
            (*r, *g, *b) = (mix(*r, colour[0]), mix(*g, colour[1]), mix(*b, colour[2]));
        }
    }
}
