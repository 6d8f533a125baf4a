//! The library's lab, for the toy game.

use std::time::Duration;

use kickback_netcode::{
    NetProfile,
    protocol::{self, Codec, Message, Mode},
    testing::{self, Corruption, plant},
    transport::Outgoing,
};
use kickback_toy::{Input, Toy};

pub type Lab = testing::Lab<Toy>;
pub type Peer = testing::Peer<Toy>;
pub type Request = kickback_netcode::Request<Toy>;
pub type Stage = kickback_netcode::Stage<Toy>;
pub type ClientMessage = protocol::ClientMessage<Toy>;
pub type Packet = protocol::Packet<Toy>;
pub type RoomOptions = protocol::RoomOptions<Toy>;

pub const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];
/// What a peer who equivocates tells the others.
pub const LIES: [Input; 2] = [Input::moving(100, 0), Input::moving(-100, 0)];

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn request(mode: Mode, players: u8, net: NetProfile) -> Request {
    Lab::request(mode, players, net)
}

/// A match with a player for each entry of `faults`, who all send this request.
pub fn with_faults(request: Request, faults: &[Option<Corruption>]) -> Lab {
    let mut lab = Lab::new(7);
    lab.start(vec![request; faults.len()], |number, peer| {
        if let Some(fault) = faults[number] {
            plant(&mut peer.client, fault, Toy::corrupt);
        }
    });
    lab
}

pub fn message(message: impl Into<ClientMessage>) -> Outgoing {
    Outgoing::Message(message.into().encode(Codec::Compact))
}

/// The message to the room that `item` is, if it is one.
pub fn to_room(item: &Outgoing) -> Option<ClientMessage> {
    let Outgoing::Message(bytes) = item else { return None };
    Some(ClientMessage::decode(bytes, Codec::Compact).unwrap())
}
