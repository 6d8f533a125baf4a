//! Drives one room by hand, in virtual time.

use std::{collections::BTreeMap, time::Duration};

use kickback_protocol::{Codec, Message, Refusal, RoomCode, Tick};
use kickback_relay::{ConnId, Output, Room, RoomConfig};
use kickback_toy::Toy;

pub type ClientMessage = kickback_protocol::ClientMessage<Toy>;
pub type ServerMessage = kickback_protocol::ServerMessage<Toy>;
pub type MatchmakingRequest = kickback_protocol::MatchmakingRequest<Toy>;
pub type RoomOptions = kickback_protocol::RoomOptions<Toy>;
pub type Command = kickback_protocol::Command<Toy>;

pub struct Driver {
    pub room: Room<Toy>,
    pub now: Duration,
    inboxes: BTreeMap<ConnId, Vec<ServerMessage>>,
}

impl Driver {
    pub fn new(code: RoomCode) -> Driver {
        let room = Room::new(code, RoomConfig::of::<Toy>().into(), [7; 32]);
        Driver { room, now: Duration::ZERO, inboxes: BTreeMap::new() }
    }

    pub fn join(&mut self, request: MatchmakingRequest) -> ConnId {
        let conn = ConnId(self.inboxes.len() as u64);
        self.inboxes.insert(conn, Vec::new());
        self.room.join(conn, Codec::Compact, request, self.now);
        conn
    }

    pub fn send(&mut self, conn: ConnId, message: impl Into<ClientMessage>) {
        self.room.receive(conn, message.into(), self.now);
    }

    pub fn wait(&mut self, millis: u64) {
        let end = self.now + Duration::from_millis(millis);
        while let Some(deadline) = self.room.deadline().filter(|deadline| *deadline <= end) {
            self.now = self.now.max(deadline);
            self.room.advance(self.now);
        }
        self.now = end;
    }

    /// What has come for a connection since the last call.
    pub fn take(&mut self, conn: ConnId) -> Vec<ServerMessage> {
        while let Some(output) = self.room.poll() {
            let (to, message) = match output {
                Output::Send(to, bytes) => (to, Message::decode(&bytes, Codec::Compact).unwrap()),
                Output::Close(to, refused) => (to, refused.into()),
                _ => continue,
            };
            self.inboxes.get_mut(&to).unwrap().push(message);
        }
        std::mem::take(self.inboxes.get_mut(&conn).unwrap())
    }

    /// Why the room has closed a connection since the last look at it, if it has.
    pub fn refusal(&mut self, conn: ConnId) -> Option<Refusal> {
        match self.take(conn).pop() {
            Some(ServerMessage::Refused(refused)) => Some(refused.reason),
            _ => None,
        }
    }

    pub fn log_end(&self) -> Tick {
        self.room.log().expect("a match has started").end()
    }
}
