//! Signaling requests, from a peer in one room. Nothing may reach the peer in the other room.

#![no_main]

use kickback_protocol::RoomCode;
use kickback_signaling::{Line, Switchboard};
use matchbox_protocol::{JsonPeerEvent, PeerId};

struct Peer {
    is_stranger: bool,
}

impl Line for Peer {
    fn send(&self, event: &JsonPeerEvent) {
        assert!(!self.is_stranger || matches!(event, JsonPeerEvent::IdAssigned(_)));
        assert!(event.to_string().starts_with('{'));
    }
}

fn id(last: u8) -> PeerId {
    PeerId(format!("{last:032}").parse().unwrap())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut switchboard = Switchboard::new(2);
    let rooms = [0, 0, 1].map(RoomCode::generate);
    for (number, room) in (0..).zip(&rooms) {
        switchboard.join(room, id(number), Peer { is_stranger: number == 2 }).unwrap();
    }
    let addressed = |to| format!(r#"{{"Signal":{{"receiver":"{}","data":{text}}}}}"#, id(to));
    for request in [text.to_owned(), addressed(1), addressed(2)] {
        if let Ok(request) = request.parse() {
            switchboard.request(&rooms[0], id(0), request);
        }
    }
});
