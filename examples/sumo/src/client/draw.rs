//! Draws one frame. Floats are fine here, since nothing flows back into the rules.

use glam::{I64Vec2, Vec2};
use kickback_netcode::{Picture, Seat};
use kickback_sumo::{Control, FULL_CHARGE, POINTS_TO_WIN, RADIUS, Sumo, Wrestler};
use noto_sans_mono_bitmap::RasterHeight::{Size20, Size32};

use crate::{
    canvas::{Canvas, Colour, SIZE},
    hud::{Banner, Hud},
};

pub const BACKGROUND: Colour = [24, 28, 40, 255];
const PIT: Colour = [33, 38, 54, 255];
const ROPE: Colour = [245, 232, 200, 255];
const CLAY: Colour = [196, 160, 112, 255];
const SHADOW: Colour = [0, 0, 0, 70];
const VEIL: Colour = [24, 28, 40, 225];
const WHITE: Colour = [255, 255, 255, 255];
const GREY: Colour = [150, 158, 180, 255];
const GOLD: Colour = [255, 226, 60, 255];
const SEATS: [Colour; 4] =
    [[226, 68, 68, 255], [58, 124, 236, 255], [36, 160, 96, 255], [164, 92, 220, 255]];

const MIDDLE: Vec2 = Vec2::splat(SIZE as f32 / 2.0);
/// The rules' lengths in a pixel.
const UNITS: f32 = 100.0;
const BODY: f32 = RADIUS as f32 / UNITS;
/// The letters of a banner's detail that fit on a line.
const LINE_LETTERS: usize = 60;

pub fn draw(canvas: &mut Canvas, picture: Option<&Picture<Sumo>>, hud: &Hud) {
    canvas.stripe(0.0, SIZE as f32, BACKGROUND);
    let full_ring = Sumo::default().ring() as f32 / UNITS;
    canvas.disc(MIDDLE, full_ring, PIT);
    if let Some(picture) = picture {
        let ring = picture.current.ring() as f32 / UNITS;
        canvas.disc(MIDDLE, ring, ROPE);
        canvas.disc(MIDDLE, ring - 7.0, CLAY);
        for seat in Seat::first(SEATS.len()) {
            wrestler(canvas, picture, seat, hud.seat == Some(seat));
        }
        scores(canvas, &picture.confirmed, hud.seat);
        let me = hud.seat.map(|seat| picture.confirmed.wrestlers[seat.index()]);
        if hud.banner.is_none() && me.is_some_and(|me| !me.standing) {
            canvas.text(centred(604.0), Size20, "You are in the next round.", WHITE);
        }
    }
    let keys = "Arrows or WASD: steer.  Hold Space, then let go: dash.";
    canvas.text(centred(634.0), Size20, keys, ROPE);
    canvas.text(centred(660.0), Size20, &hud.place, GREY);
    if let Some(message) = &hud.banner {
        banner(canvas, message);
    }
}

fn wrestler(canvas: &mut Canvas, picture: &Picture<Sumo>, seat: Seat, is_mine: bool) {
    let [before, now] = [&picture.previous, &picture.current].map(|at| at.wrestlers[seat.index()]);
    if !now.standing {
        return;
    }
    // Between the last two ticks, so that movement is smooth at any frame rate.
    let offset = pixels(before.position).lerp(pixels(now.position), picture.fraction);
    let middle = MIDDLE + offset;
    // Past the edge they shrink, as if falling.
    let overhang = (offset.length() - picture.current.ring() as f32 / UNITS) / BODY;
    let size = BODY * (1.0 - 0.7 * overhang.clamp(0.0, 1.0));
    canvas.disc(middle + Vec2::new(2.0, 5.0), size, SHADOW);
    canvas.disc(middle, size, if is_mine { WHITE } else { BACKGROUND });
    canvas.disc(middle, size - 3.0, SEATS[seat.index()]);
    let facing = pixels(now.facing).normalize_or_zero();
    for side in [facing.perp(), -facing.perp()] {
        let eye = middle + (facing * 0.42 + side * 0.32) * size;
        canvas.disc(eye, size * 0.22, WHITE);
        canvas.disc(eye + facing * size * 0.08, size * 0.11, BACKGROUND);
    }
    charge(canvas, &now, middle, facing);
    if is_mine && picture.current.clock < 60 {
        canvas.text(middle - Vec2::Y * (BODY + 18.0), Size20, "You", BACKGROUND);
    }
}

/// A gauge around the wrestler, and dots where the dash will go.
fn charge(canvas: &mut Canvas, wrestler: &Wrestler, middle: Vec2, facing: Vec2) {
    if wrestler.charge == 0 {
        return;
    }
    let share = wrestler.charge as f32 / FULL_CHARGE as f32;
    let colour = if wrestler.charge == FULL_CHARGE { GOLD } else { WHITE };
    canvas.arc(middle, BODY + 6.0, share, colour);
    for dot in [1.0, 2.0, 3.0] {
        let distance = BODY + 6.0 + dot * 18.0 * share;
        canvas.disc(middle + facing * distance, 5.0 - dot * 0.7, colour);
    }
}

/// A row of pips for each seat in the match.
fn scores(canvas: &mut Canvas, sumo: &Sumo, mine: Option<Seat>) {
    const COLUMN: f32 = 160.0;
    let seats = Seat::first(SEATS.len()).zip(&sumo.wrestlers);
    let seats = Vec::from_iter(seats.filter(|(_, wrestler)| wrestler.control.is_some()));
    for (column, &(seat, wrestler)) in seats.iter().enumerate() {
        let x = MIDDLE.x + (column as f32 - (seats.len() - 1) as f32 / 2.0) * COLUMN;
        let label = match wrestler.control {
            _ if mine == Some(seat) => "You",
            Some(Control::StandIn) => "Stand-in",
            _ => "Player",
        };
        let colour = SEATS[seat.index()];
        canvas.text(Vec2::new(x, 28.0), Size20, label, colour);
        for pip in 0..POINTS_TO_WIN {
            let along = f32::from(pip) - f32::from(POINTS_TO_WIN - 1) / 2.0;
            let middle = Vec2::new(x + along * 22.0, 54.0);
            canvas.disc(middle, 8.0, colour);
            if pip >= wrestler.points {
                canvas.disc(middle, 6.0, BACKGROUND);
            }
        }
    }
}

/// It lies above the wrestlers' marks, so that a countdown hides nobody.
fn banner(canvas: &mut Canvas, banner: &Banner) {
    let lines = wrap(&banner.detail);
    canvas.stripe(76.0, 50.0 + 22.0 * lines.len() as f32, VEIL);
    canvas.text(centred(100.0), Size32, &banner.title, WHITE);
    for (row, line) in lines.iter().enumerate() {
        canvas.text(centred(131.0 + 22.0 * row as f32), Size20, line, ROPE);
    }
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_LETTERS => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn pixels(vector: I64Vec2) -> Vec2 {
    vector.as_vec2() / UNITS
}

fn centred(y: f32) -> Vec2 {
    Vec2::new(MIDDLE.x, y)
}
