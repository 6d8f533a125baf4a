//! Who is in which signaling room, and where each event goes. No socket and no clock.

use std::collections::HashMap;

use kickback_protocol::{Refusal, RoomCode};
use matchbox_protocol::{JsonPeerEvent, JsonPeerRequest, PeerId};

/// The most peers in a room: eight players, and the sockets that their reloads left behind.
pub const MAX_PEERS: usize = 32;

/// The way to one peer.
pub trait Line {
    /// Queues an event for the peer.
    fn send(&self, event: &JsonPeerEvent);
}

/// A full mesh for each room. A peer can only be named from inside its own room.
pub struct Switchboard<L> {
    rooms: HashMap<RoomCode, Vec<(PeerId, L)>>,
    max_rooms: usize,
}

impl<L: Line> Switchboard<L> {
    /// An empty switchboard.
    pub fn new(max_rooms: usize) -> Switchboard<L> {
        Switchboard { rooms: HashMap::new(), max_rooms }
    }

    /// How many rooms have a peer in them.
    pub fn rooms(&self) -> usize {
        self.rooms.len()
    }

    /// Whether anyone is in the room.
    pub fn has_room(&self, code: &RoomCode) -> bool {
        self.rooms.contains_key(code)
    }

    /// Adds a peer and tells the others, who then make it their offers.
    pub fn join(&mut self, code: &RoomCode, peer: PeerId, line: L) -> Result<(), Refusal> {
        if !self.has_room(code) && self.rooms() >= self.max_rooms {
            return Err(Refusal::ServerFull);
        }
        let room = self.rooms.entry(code.clone()).or_default();
        if room.len() >= MAX_PEERS {
            return Err(Refusal::RoomFull);
        }
        line.send(&JsonPeerEvent::IdAssigned(peer));
        room.iter().for_each(|(_, line)| line.send(&JsonPeerEvent::NewPeer(peer)));
        room.push((peer, line));
        Ok(())
    }

    /// Passes on a signal. One for a peer that is not in the room is dropped: it may just have left.
    pub fn request(&self, code: &RoomCode, sender: PeerId, request: JsonPeerRequest) {
        let JsonPeerRequest::Signal { receiver, data } = request else { return };
        let mut room = self.rooms.get(code).into_iter().flatten();
        if let Some((_, line)) = room.find(|(peer, _)| *peer == receiver && receiver != sender) {
            line.send(&JsonPeerEvent::Signal { sender, data });
        }
    }

    /// Removes a peer, if it is there, and tells the others.
    pub fn leave(&mut self, code: &RoomCode, peer: PeerId) {
        let Some(room) = self.rooms.get_mut(code) else { return };
        if room.extract_if(.., |(other, _)| *other == peer).count() > 0 {
            room.iter().for_each(|(_, line)| line.send(&JsonPeerEvent::PeerLeft(peer)));
        }
        if room.is_empty() {
            self.rooms.remove(code);
        }
    }
}
