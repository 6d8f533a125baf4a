//! A room, and a perfect network between it and its clients. Each client's own emulator adds the lag.

use std::{sync::Arc, time::Duration};

use kickback_protocol::{
    ClientMessage, Codec, Game, MAX_SEATS, Message, Refusal, Refused, RoomCode, Seat, ServerMessage,
};
use kickback_relay::{ConnId, Job, Output, Room, RoomConfig};
use web_time::SystemTime;

use super::{Incoming, Outgoing, Transport};
use crate::{Client, Request};

/// A client's place on a [`LocalRoom`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port(usize);

#[derive(Default)]
struct LocalSocket {
    conn: Option<ConnId>,
    joined: bool,
    seat: Option<Seat>,
    inbox: Vec<Incoming>,
}

/// One room and the sockets to it.
pub struct LocalRoom<G: Game> {
    room: Room<G>,
    sockets: Vec<LocalSocket>,
    conns: u64,
    divergences: u32,
    /// How long each of the referee's jobs takes, as on a busy server.
    pub job_time: Duration,
    /// The referee's job, and when it is done.
    job: Option<(Job<G>, Duration)>,
    refereed_ticks: u32,
}

impl<G: Game> LocalRoom<G> {
    /// The same seed gives the same match ids, seeds and tokens.
    pub fn new(seed: u64) -> Self {
        LocalRoom::with_config(RoomConfig::of::<G>(), seed)
    }

    /// A room with other limits than the usual ones.
    pub fn with_config(config: RoomConfig, seed: u64) -> Self {
        let entropy = std::array::from_fn(|byte| seed.to_le_bytes()[byte % 8]);
        LocalRoom {
            room: Room::new(Self::code(), Arc::new(config), entropy),
            sockets: Vec::new(),
            conns: 0,
            divergences: 0,
            job_time: Duration::ZERO,
            job: None,
            refereed_ticks: 0,
        }
    }

    /// What to ask for it by.
    pub fn code() -> RoomCode {
        "PRACTICE".parse().expect("eight letters")
    }

    /// A place for one more client.
    pub fn port(&mut self) -> Port {
        self.sockets.push(LocalSocket::default());
        Port(self.sockets.len() - 1)
    }

    /// The room.
    pub fn room(&self) -> &Room<G> {
        &self.room
    }

    /// How often the room has found that hashes differ.
    pub fn divergences(&self) -> u32 {
        self.divergences
    }

    /// How many ticks the referee has simulated.
    pub fn refereed_ticks(&self) -> u32 {
        self.refereed_ticks
    }

    /// One round for a client on an undisturbed network, with a direct link to every peer.
    pub fn exchange(&mut self, port: Port, client: &mut Client<G>, now: Duration) {
        self.advance(now);
        self.take(port).into_iter().for_each(|item| client.deliver(item, now));
        client.set_direct(&[true; MAX_SEATS]);
        client.update(now);
        while let Some(item) = client.poll(now) {
            self.send(port, item, now);
        }
    }

    /// Lets the room do what is due.
    pub fn advance(&mut self, now: Duration) {
        if self.room.deadline().is_some_and(|deadline| deadline <= now) {
            self.room.advance(now);
        }
        if self.job.is_none() {
            self.job = self.room.take_job().map(|job| (job, now + self.job_time));
        }
        if let Some((mut job, _)) = self.job.take_if(|(_, done)| now >= *done) {
            job.run(|| true);
            self.refereed_ticks += job.ticks();
            self.room.return_job(job, now);
        }
        self.route();
    }

    /// What has arrived at a port.
    pub fn take(&mut self, port: Port) -> Vec<Incoming> {
        std::mem::take(&mut self.sockets[port.0].inbox)
    }

    /// Carries out what the client at `port` asked for.
    pub fn send(&mut self, port: Port, item: Outgoing, now: Duration) {
        match item {
            Outgoing::Connect(_) => {
                self.hang_up(port, now);
                self.conns += 1;
                let socket = &mut self.sockets[port.0];
                socket.inbox.retain(|item| matches!(item, Incoming::Datagram(..)));
                (socket.conn, socket.joined) = (Some(ConnId(self.conns)), false);
            }
            Outgoing::Close => self.hang_up(port, now),
            Outgoing::Message(bytes) => self.read(port, &bytes, now),
            Outgoing::Datagram(to, packet) => {
                let from = self.sockets[port.0].seat;
                if let Some((from, peer)) =
                    from.zip(self.sockets.iter_mut().find(|socket| socket.seat == Some(to)))
                {
                    peer.inbox.push(Incoming::Datagram(from, packet));
                }
            }
        }
        self.route();
    }

    /// Breaks a port's socket, and lets both ends notice.
    pub fn break_socket(&mut self, port: Port, now: Duration) {
        self.hang_up(port, now);
        self.sockets[port.0].inbox.push(Incoming::Closed("The connection broke.".into()));
        self.route();
    }

    fn hang_up(&mut self, port: Port, now: Duration) {
        if let Some(conn) = self.sockets[port.0].conn.take() {
            self.room.disconnect(conn, now);
        }
    }

    fn read(&mut self, port: Port, bytes: &[u8], now: Duration) {
        let socket = &mut self.sockets[port.0];
        let Some(conn) = socket.conn else { return };
        match (
            ClientMessage::decode(bytes, Codec::Compact),
            std::mem::replace(&mut socket.joined, true),
        ) {
            // As on a server, where an empty room does not exist.
            (Ok(ClientMessage::MatchmakingRequest(request)), false)
                if !request.create && self.room.is_finished() =>
            {
                socket.refuse::<G>(Refusal::NoSuchRoom.into());
            }
            (Ok(ClientMessage::MatchmakingRequest(request)), false) => {
                self.room.join(conn, Codec::Compact, request, now)
            }
            (Ok(message), true) => self.room.receive(conn, message, now),
            _ => {
                socket.refuse::<G>(Refusal::Malformed.into());
                self.room.disconnect(conn, now);
            }
        }
    }

    fn route(&mut self) {
        while let Some(output) = self.room.poll() {
            let find = |conn| self.sockets.iter().position(|socket| socket.conn == Some(conn));
            match output {
                Output::Send(conn, bytes) => {
                    let Some(port) = find(conn) else { continue };
                    // Direct links go by seat, which this end learns as the client does.
                    if let Ok(ServerMessage::Welcome(welcome)) =
                        ServerMessage::<G>::decode(&bytes, Codec::Compact)
                    {
                        for other in &mut self.sockets {
                            other.seat.take_if(|seat| Some(*seat) == welcome.player_id);
                        }
                        self.sockets[port].seat = welcome.player_id;
                    }
                    self.sockets[port].inbox.push(Incoming::Message(bytes.into()));
                }
                Output::Close(conn, refused) => {
                    if let Some(port) = find(conn) {
                        self.sockets[port].refuse::<G>(refused);
                    }
                }
                Output::Divergence => self.divergences += 1,
                Output::FrameClosed { .. } => {}
            }
        }
    }
}

impl LocalSocket {
    fn refuse<G: Game>(&mut self, refused: Refused) {
        self.conn = None;
        self.inbox
            .push(Incoming::Message(ServerMessage::<G>::from(refused).encode(Codec::Compact)));
    }
}

/// A room for one client.
pub struct Offline<G: Game>(LocalRoom<G>, Port);

impl<G: Game> Offline<G> {
    /// Makes the room, and changes `request` to ask for a match there that starts at once.
    pub fn new(request: &mut Request<G>) -> Self {
        (request.room, request.join.players) = (Some(LocalRoom::<G>::code()), 1);
        let clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        let mut room = LocalRoom::new(request.join.seed.unwrap_or_else(clock));
        let port = room.port();
        Offline(room, port)
    }
}

impl<G: Game> Transport<G> for Offline<G> {
    fn exchange(&mut self, client: &mut Client<G>, now: Duration) {
        self.0.exchange(self.1, client, now);
    }
}
