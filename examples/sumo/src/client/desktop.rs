//! The native window and its keyboard.

use std::error::Error;

use kickback_netcode::Connection;
use kickback_sumo::Sumo;
use minifb::{Key, KeyRepeat, ScaleMode, Window, WindowOptions};

use crate::{
    canvas::{Canvas, SIZE},
    controls::{Button, Controls},
    draw::{BACKGROUND, draw},
    net,
};

/// Plays until the window is closed.
pub fn run(connection: &Connection<Sumo>) -> Result<(), Box<dyn Error>> {
    let scale_mode = ScaleMode::AspectRatioStretch;
    let options = WindowOptions { resize: true, scale_mode, ..WindowOptions::default() };
    let mut window = Window::new("Sumo", SIZE, SIZE, options)
        .map_err(|error| format!("no window could be opened: {error:?}"))?;
    window.set_background_color(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]);
    window.set_target_fps(60);
    let mut canvas = Canvas::new();
    while window.is_open() && !window.is_key_down(Key::Escape) {
        let (picture, hud) = net::frame(connection, controls(&window));
        draw(&mut canvas, picture.as_ref(), &hud);
        let packed = canvas.pixels().iter().map(|&[r, g, b, _]| u32::from_be_bytes([0, r, g, b]));
        window.update_with_buffer(&Vec::from_iter(packed), SIZE, SIZE)?;
    }
    Ok(())
}

fn controls(window: &Window) -> Controls {
    let down = |key| window.is_key_down(key);
    Controls::read(|button| match button {
        Button::Left => down(Key::Left) || down(Key::A),
        Button::Right => down(Key::Right) || down(Key::D),
        Button::Up => down(Key::Up) || down(Key::W),
        Button::Down => down(Key::Down) || down(Key::S),
        Button::Charge => down(Key::Space),
        Button::Rematch => window.is_key_pressed(Key::Enter, KeyRepeat::No),
    })
}
