use std::{env, error::Error, fs};

use coins::{client, rules};
use minifb::{Key, KeyRepeat, Window, WindowOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, server, room, mode, player] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: play SERVER ROOM MODE PLAYER".into());
    };
    let token_file = format!("{player}-{room}.token");
    let mut kept = fs::read_to_string(&token_file).unwrap_or_default();
    let connection = client::connect(server, room, mode, &kept)?;

    let side = rules::FIELD as usize;
    let mut window = Window::new("Coins", side, side, WindowOptions::default())?;
    window.set_target_fps(60);
    while window.is_open() {
        let down = |key| i8::from(window.is_key_down(key));
        let steer = [down(Key::Right) - down(Key::Left), down(Key::Down) - down(Key::Up)];
        let leap = window.is_key_pressed(Key::Space, KeyRepeat::No);
        let frame = client::frame(&connection, rules::Input { steer, leap });
        window.set_title(&frame.status);
        window.update_with_buffer(&frame.pixels, side, side)?;

        let token = client::token(&connection);
        if token != kept {
            fs::write(&token_file, &token)?;
            kept = token;
        }
    }
    if let Some(saved) = connection.with(|client| client.saved_log()) {
        fs::write(format!("{player}-{room}.json"), saved.to_bytes())?;
    }
    Ok(())
}
