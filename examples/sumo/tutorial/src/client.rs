use std::error::Error;

use kickback_netcode::{Command, Connection, Game, Request, Stage};

use crate::rules::{Coins, FIELD, Input, RUNNER};

/// What to show in one frame.
pub struct Frame {
    pub status: String,
    /// `0xRRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

/// `token` is what [`token`] last returned in this room, or empty.
pub fn connect(
    server: &str,
    room: &str,
    mode: &str,
    token: &str,
) -> Result<Connection<Coins>, Box<dyn Error>> {
    let mut request = Request::new(Some(room.parse()?), mode.parse()?);
    request.join.token = serde_json::from_str(token).ok();
    Ok(Connection::open(server.parse()?, request))
}

/// The text to keep, so that a restarted client gets its seat back.
pub fn token(connection: &Connection<Coins>) -> String {
    serde_json::json!(connection.with(|client| client.token())).to_string()
}

pub fn frame(connection: &Connection<Coins>, input: Input) -> Frame {
    connection.input(input);

    let mut pixels = vec![0x18_1c28; (FIELD * FIELD) as usize];
    let mut score = [0; 4];
    if let Some(picture) = connection.picture() {
        score = picture.confirmed.score();
        square(&mut pixels, picture.current.coin, 0xff_e23c);
        for (seat, colour) in [0xe2_4444, 0x3a_7cec, 0x24_a060, 0xa4_5cdc].into_iter().enumerate() {
            let Some(now) = picture.current.runners[seat] else { continue };
            let before = picture.previous.runners[seat].unwrap_or(now);
            let place = [0, 1].map(|axis| {
                let moved = (now.place[axis] - before.place[axis]) as f32 * picture.fraction;
                before.place[axis] + moved as i32
            });
            square(&mut pixels, place, if now.absent { 0x60_6060 } else { colour });
        }
    }

    let status = match connection.stage() {
        Stage::Failed(failure) => failure.to_string(),
        Stage::Over(result) => {
            if input.leap {
                connection.with(|client| client.command(Command::Ready(true)));
            }
            format!("Over: {:?}. Press Space for a rematch", result.score)
        }
        _ if connection.with(|client| client.is_reconnecting()) => "Reconnecting".into(),
        Stage::Connecting => "Connecting".into(),
        Stage::Searching | Stage::Lobby => "Waiting for a rival".into(),
        Stage::CatchingUp { progress } => format!("Catching up: {:.0}%", progress * 100.0),
        Stage::Playing => format!("Coins: {score:?}"),
    };
    Frame { status, pixels }
}

fn square(pixels: &mut [u32], [x, y]: [i32; 2], colour: u32) {
    for row in y..y + RUNNER {
        pixels[(row * FIELD + x) as usize..][..RUNNER as usize].fill(colour);
    }
}
