//! A client with a lockstep player's traffic and no simulation: 30 frames in, and 10 inputs, two
//! hashes and two pings out, each second.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, bail};
use futures::{SinkExt, StreamExt};
use kickback_protocol::{
    Codec, Frame, HASH_INTERVAL, Hex64, Message, Ping, PlayerInput, StateHash,
};
use kickback_sim::{ClientMessage, GameStart, Input, MatchmakingRequest, ServerMessage, Summary};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{ClientRequestBuilder, Message as Raw, protocol::WebSocketConfig},
};

pub const FRAMES_PER_INPUT: u32 = 3;
const FRAMES_PER_PING: u32 = 15;

pub fn small_buffers() -> WebSocketConfig {
    WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(1024)
}

pub struct Player {
    pub socket: WebSocketStream<TcpStream>,
    pub game: Option<GameStart>,
    /// What it says of its world at every hashed tick.
    pub hash: Hex64,
    number: u32,
    frames: u32,
}

impl Player {
    /// Connects as the client `number`, which has an address of its own behind a proxy.
    pub async fn open(server: SocketAddr, path: &str, number: u32) -> Result<Player> {
        let stream = TcpStream::connect(server).await.context("cannot connect to the server")?;
        stream.set_nodelay(true)?;
        let request =
            ClientRequestBuilder::new(format!("ws://{server}{path}?codec=compact").parse()?)
                .with_header(
                    "X-Forwarded-For",
                    Ipv4Addr::from_bits((10 << 24) + number).to_string(),
                );
        let (socket, _) = client_async_with_config(request, stream, Some(small_buffers())).await?;
        Ok(Player { socket, game: None, hash: Hex64(0), number, frames: 0 })
    }

    pub async fn join(
        server: SocketAddr,
        path: &str,
        number: u32,
        request: MatchmakingRequest,
    ) -> Result<Player> {
        let mut player = Player::open(server, path, number).await?;
        player.send(request).await?;
        Ok(player)
    }

    pub async fn send(&mut self, message: impl Into<ClientMessage>) -> Result<()> {
        Ok(self.socket.send(message.into().encode(Codec::Compact).into()).await?)
    }

    /// Skips to the first message that `wanted` takes.
    pub async fn find<T>(&mut self, wanted: impl Fn(&ServerMessage) -> Option<T>) -> Result<T> {
        loop {
            let next = self.socket.next().await.context("the server closed a connection")??;
            let Raw::Binary(bytes) = next else { continue };
            let message = ServerMessage::decode(&bytes, Codec::Compact)?;
            let found = wanted(&message);
            match message {
                ServerMessage::GameStart(game) => self.game = Some(game),
                ServerMessage::Refused(refused) if found.is_none() => bail!(refused.message),
                _ => {}
            }
            if let Some(found) = found {
                return Ok(found);
            }
        }
    }

    /// Plays through `frames` more frames, calling `arrived` for each.
    pub async fn play(&mut self, frames: u32, mut arrived: impl FnMut()) -> Result<()> {
        for _ in 0..frames {
            let is_frame = |message: &ServerMessage| match message {
                ServerMessage::FrameInput(_) => Some(true),
                ServerMessage::MatchOver(_) => Some(false),
                _ => None,
            };
            if !self.find(is_frame).await? {
                break;
            }
            arrived();
            self.frames += 1;
            self.answer_frame().await?;
        }
        Ok(())
    }

    async fn answer_frame(&mut self) -> Result<()> {
        let Some(player_id) = self.game.as_ref().and_then(|game| game.player_id) else {
            return Ok(());
        };
        let (tick, turn) = (Frame(self.frames).first_tick(), self.frames + self.number);
        if turn.is_multiple_of(FRAMES_PER_INPUT) {
            let input = Input { move_x: turn as i8, ..Input::NEUTRAL };
            self.send(PlayerInput { player_id, frame: None, input }).await?;
        }
        if turn.is_multiple_of(FRAMES_PER_PING) {
            self.send(Ping { sent: turn, ..Ping::default() }).await?;
        }
        if tick.0.is_multiple_of(HASH_INTERVAL) {
            let state = Summary { hash: self.hash, ..Summary::default() };
            self.send(StateHash { tick, round: 0, state, log: None }).await?;
        }
        Ok(())
    }
}
