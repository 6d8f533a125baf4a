//! A member of a room that speaks the JSON of `docs/protocol.md`, and simulates nothing. Tests use
//! it to see what the room tells everyone, and to say what the game never would.

use std::{
    io::ErrorKind,
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use kickback_protocol::MAX_CHUNK_TICKS;
use serde_json::{Value, json};
use tungstenite::{Error, Message, WebSocket};

use crate::{Seen, Server, wait::PATIENCE, wait_until};

/// A ping shows that the client is there, and its answer tells how far the players agree.
const PING_INTERVAL: Duration = Duration::from_millis(250);

/// The kind of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u8);

#[expect(missing_docs, reason = "docs/protocol.md describes the messages")]
impl Tag {
    pub const MATCHMAKING_REQUEST: Tag = Tag(1);
    pub const GAME_START: Tag = Tag(2);
    pub const FRAME_INPUT: Tag = Tag(4);
    pub const STATE_HASH: Tag = Tag(5);
    pub const PLAYER_ELIMINATED: Tag = Tag(6);
    pub const MATCH_OVER: Tag = Tag(9);
    pub const COMMAND: Tag = Tag(10);
    pub const PING: Tag = Tag(11);
    pub const FETCH_LOG: Tag = Tag(12);
    pub const WELCOME: Tag = Tag(20);
    pub const LOBBY: Tag = Tag(21);
    pub const PONG: Tag = Tag(22);
    pub const LOG_CHUNK: Tag = Tag(23);
    pub const DESYNC: Tag = Tag(24);
    pub const OWN_INPUTS: Tag = Tag(30);
    pub const EPOCH_REPORT: Tag = Tag(31);
    pub const FORWARD: Tag = Tag(32);
    pub const EPOCH_STOP: Tag = Tag(33);
    pub const EPOCH_START: Tag = Tag(34);
}

/// A connection to a room. If its test fails, it prints what it was told.
pub struct JsonClient {
    socket: WebSocket<TcpStream>,
    is_closed: bool,
    next_ping: Instant,
    /// Up to date as of the last [`read`](JsonClient::read).
    pub seen: Seen,
}

impl JsonClient {
    /// Enters a room with this `MatchmakingRequest`, and waits to be welcomed.
    #[track_caller]
    pub fn join(server: &Server, room: &str, request: Value) -> JsonClient {
        let stream = TcpStream::connect(server.address()).expect("the server listens");
        stream.set_read_timeout(Some(PATIENCE)).expect("a working socket");
        let url = format!("ws://{}/room/{room}", server.address());
        let (socket, _) = tungstenite::client(url, stream).expect("a WebSocket handshake");
        socket.get_ref().set_nonblocking(true).expect("a working socket");
        let mut client = JsonClient {
            socket,
            is_closed: false,
            next_ping: Instant::now(),
            seen: Seen::default(),
        };
        client.send(Tag::MATCHMAKING_REQUEST, request);
        client.wait_until("a welcome", |seen| !seen.all(Tag::WELCOME).is_empty());
        client
    }

    /// Sends a message. If the room has closed the connection, the next read finds that out.
    pub fn send(&mut self, tag: Tag, body: Value) {
        let body = body.to_string();
        let length = (body.len() as u32).to_le_bytes();
        let _ =
            self.socket.send(Message::binary([&length, &[tag.0][..], body.as_bytes()].concat()));
    }

    /// Returns the messages that have arrived, without waiting. It also does a member's chores: it
    /// pings, and fetches the log of a match that it joins late.
    pub fn read(&mut self) -> Vec<(Tag, Value)> {
        if Instant::now() >= self.next_ping {
            self.next_ping = Instant::now() + PING_INTERVAL;
            self.send(Tag::PING, json!({}));
        }
        let mut messages = Vec::new();
        while let Some((tag, body)) = self.receive() {
            if tag == Tag::GAME_START && !body["logEnd"].is_null() {
                self.send(Tag::FETCH_LOG, json!({ "from": 0 }));
            }
            if tag == Tag::LOG_CHUNK
                && number(&body["to"]) - number(&body["from"]) == MAX_CHUNK_TICKS
            {
                self.send(Tag::FETCH_LOG, json!({ "from": body["to"] }));
            }
            self.seen.note(tag, &body);
            messages.push((tag, body));
        }
        messages
    }

    /// Reads until `holds` says yes. It fails the test if the connection ends first.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&Seen) -> bool) {
        wait_until(what, || {
            self.read();
            let done = holds(&self.seen);
            assert!(done || !self.is_closed, "the room closed while we waited for {what}");
            done
        });
    }

    fn receive(&mut self) -> Option<(Tag, Value)> {
        while !self.is_closed {
            match self.socket.read() {
                Ok(Message::Binary(frame)) => {
                    let ([_, _, _, _, tag], body) = frame.split_first_chunk().expect("a header");
                    return Some((Tag(*tag), serde_json::from_slice(body).expect("a JSON body")));
                }
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => self.is_closed = true,
            }
        }
        None
    }
}

impl Drop for JsonClient {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("--- a JSON client\n{}", self.seen);
        }
    }
}

fn number(value: &Value) -> u32 {
    value.as_u64().expect("a number") as u32
}
