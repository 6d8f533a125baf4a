//! The floor: a bare tokio WebSocket loop that moves a lockstep player's messages, with no room,
//! no log, no limit and no decoding.

use anyhow::Result;
use futures::{SinkExt, StreamExt};
use kickback_protocol::{Codec, Frame, FrameInput, Hex64, Message, Mode, Ping, Pong, SeatInput};
use kickback_sim::{
    Arena, ClientMessage, FRAME, GameStart, Input, MatchOptions, SEATS, ServerMessage,
};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{Instant, interval_at},
};
use tokio_tungstenite::{accept_async_with_config, tungstenite::Message as Raw};

use super::player::{FRAMES_PER_INPUT, small_buffers};

/// Where the tag is in a message.
const TAG: usize = 4;

pub async fn serve(listener: TcpListener, room_size: u8) -> Result<()> {
    let start = GameStart {
        match_id: Hex64(0),
        player_id: Some(SEATS[0]),
        token: None,
        mode: Mode::Lockstep,
        strict: false,
        settings: MatchOptions { arena: Arena::Pitch, seconds: 0, ..Default::default() },
        seed: 0,
        log_end: None,
        round: 0,
    };
    let change = SeatInput { player_id: SEATS[0], input: Input::NEUTRAL };
    let players = vec![change; u32::from(room_size).div_ceil(FRAMES_PER_INPUT) as usize];
    let frame = FrameInput { frame: Frame(1000), players, events: Vec::new() };
    let messages: [ServerMessage; 3] = [start.into(), frame.into(), Pong::default().into()];
    let messages = messages.map(|message| Raw::from(message.encode(Codec::Compact)));
    loop {
        tokio::spawn(connection(listener.accept().await?.0, messages.clone()));
    }
}

async fn connection(stream: TcpStream, [start, frame, pong]: [Raw; 3]) -> Result<()> {
    let ping_tag = ClientMessage::from(Ping::default()).encode(Codec::Compact)[TAG];
    stream.set_nodelay(true)?;
    let mut socket = Box::pin(accept_async_with_config(stream, Some(small_buffers()))).await?;
    socket.send(start).await?;
    let mut frames = interval_at(Instant::now() + FRAME, FRAME);
    loop {
        tokio::select! {
            _ = frames.tick() => socket.send(frame.clone()).await?,
            message = socket.next() => match message.transpose()? {
                Some(Raw::Binary(bytes)) if bytes.get(TAG) == Some(&ping_tag) => {
                    socket.send(pong.clone()).await?;
                }
                Some(_) => {}
                None => return Ok(()),
            },
        }
    }
}
