//! A whole lockstep client, written from `docs/protocol.md` and using none of Kickback's code. It
//! finds an opponent, runs along +x, and prints each frame. Start two:
//!
//!     cargo run --example json_client -- ws://127.0.0.1:7100 90

use std::{error::Error, net::TcpStream};

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket, stream::MaybeTlsStream};

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn send(socket: &mut Socket, tag: u8, body: Value) -> Result<()> {
    let body = body.to_string();
    let length = (body.len() as u32).to_le_bytes();
    Ok(socket.send(Message::binary([&length[..], &[tag], body.as_bytes()].concat()))?)
}

/// The next message with this tag. Others are skipped, except a refusal.
fn receive(socket: &mut Socket, tag: u8) -> Result<Value> {
    loop {
        let Message::Binary(bytes) = socket.read()? else { continue };
        match bytes.split_first_chunk() {
            Some(([_, _, _, _, 8], body)) => return Err(String::from_utf8_lossy(body).into()),
            Some(([_, _, _, _, found], body)) if *found == tag => {
                return Ok(serde_json::from_slice(body)?);
            }
            _ => {}
        }
    }
}

fn request(url: String) -> Result<Socket> {
    let (mut socket, _) = tungstenite::connect(url)?;
    send(&mut socket, 1, json!({ "name": "Example" }))?; // MatchmakingRequest
    Ok(socket)
}

fn main() -> Result<()> {
    let server = std::env::args().nth(1).unwrap_or("ws://127.0.0.1:7100".into());
    let frames: u32 = std::env::args().nth(2).map_or(Ok(90), |count| count.parse())?;

    let found = receive(&mut request(format!("{server}/quick"))?, 7)?; // MatchFound
    let mut room = request(format!("{server}/room/{}", found["code"].as_str().ok_or("no code")?))?;
    let start = receive(&mut room, 2)?; // GameStart
    eprintln!("player {} with seed {}", start["playerId"], start["seed"]);

    send(&mut room, 3, json!({ "playerId": start["playerId"], "input": { "moveX": 127 } }))?; // PlayerInput
    for _ in 0..frames {
        println!("{}", receive(&mut room, 4)?); // FrameInput
    }
    Ok(())
}
