//! A square of pixels, with the few shapes and the text that the game needs.

use std::f32::consts::TAU;

use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// The side, in pixels. `web/index.html` has the same.
pub const SIZE: usize = 680;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub struct Canvas(Pixmap);

impl Canvas {
    pub fn new() -> Canvas {
        Canvas(Pixmap::new(SIZE as u32, SIZE as u32).expect("the size is not 0"))
    }

    /// Four bytes for each pixel, row by row.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }

    pub fn clear(&mut self, [r, g, b, a]: Colour) {
        self.0.fill(Color::from_rgba8(r, g, b, a));
    }

    /// A stripe from the left edge to the right.
    pub fn stripe(&mut self, top: f32, height: f32, colour: Colour) {
        if let Some(rect) = Rect::from_xywh(0.0, top, SIZE as f32, height) {
            self.0.fill_rect(rect, &paint(colour), Transform::identity(), None);
        }
    }

    pub fn disc(&mut self, middle: Vec2, radius: f32, colour: Colour) {
        if let Some(path) = PathBuilder::from_circle(middle.x, middle.y, radius) {
            self.0.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    /// This `share` of a circle, clockwise from the top.
    pub fn arc(&mut self, middle: Vec2, radius: f32, share: f32, colour: Colour) {
        const SEGMENTS: u8 = 40;
        let mut path = PathBuilder::new();
        path.move_to(middle.x, middle.y - radius);
        for segment in 1..=SEGMENTS {
            let (sin, cos) = (TAU * share * f32::from(segment) / f32::from(SEGMENTS)).sin_cos();
            path.line_to(middle.x + radius * sin, middle.y - radius * cos);
        }
        let stroke = Stroke { width: 5.0, line_cap: LineCap::Round, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.0.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// One line of text around `middle`. What is off the canvas is left out.
    pub fn text(&mut self, middle: Vec2, size: RasterHeight, text: &str, colour: Colour) {
        let advance = get_raster_width(FontWeight::Bold, size);
        let left = middle.x as isize - (text.chars().count() * advance / 2) as isize;
        let top = middle.y as isize - size.val() as isize / 2;
        for (place, letter) in text.chars().enumerate() {
            let Some(glyph) = get_raster(letter, FontWeight::Bold, size) else { continue };
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &coverage) in (left + (place * advance) as isize..).zip(row) {
                    self.blend(x, y, colour, coverage);
                }
            }
        }
    }

    fn blend(&mut self, x: isize, y: isize, colour: Colour, coverage: u8) {
        let side = 0..SIZE as isize;
        if side.contains(&x) && side.contains(&y) {
            let pixel = &mut self.0.data_mut()[4 * (y as usize * SIZE + x as usize)..][..3];
            for (old, new) in pixel.iter_mut().zip(colour) {
                let mixed = u16::from(*old) * u16::from(255 - coverage)
                    + u16::from(new) * u16::from(coverage);
                *old = (mixed / 255) as u8;
            }
        }
    }
}

fn paint([r, g, b, a]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, a);
    paint
}
