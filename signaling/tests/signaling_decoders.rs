//! Seeded properties of what reads remote bytes here: signaling requests, and STUN.

use std::{cell::RefCell, collections::HashMap, net::SocketAddr};

use kickback_protocol::RoomCode;
use kickback_signaling::{Line, Switchboard, stun};
use matchbox_protocol::{JsonPeerEvent, JsonPeerRequest, PeerId};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};
use rtc_stun::{
    message::{BINDING_SUCCESS, Getter, Message},
    xoraddr::XorMappedAddress,
};
use uuid::Uuid;

const BINDING_HEADER: [u8; 8] = [0, 1, 0, 0, 0x21, 0x12, 0xa4, 0x42];

/// Writes down who was sent what.
struct Tap<'a>(PeerId, &'a RefCell<Vec<(PeerId, JsonPeerEvent)>>);

impl Line for Tap<'_> {
    fn send(&self, event: &JsonPeerEvent) {
        self.1.borrow_mut().push((self.0, event.clone()));
    }
}

fn peer() -> impl Strategy<Value = PeerId> {
    (0..8_u128).prop_map(|number| PeerId(Uuid::from_u128(number)))
}

/// A real request with up to two characters changed, or any text at all.
fn request_text() -> impl Strategy<Value = String> {
    let damaged = (peer(), ".{0,20}", vec(any::<(Index, char)>(), 0..3)).prop_map(
        |(receiver, data, damage)| {
            let request = JsonPeerRequest::Signal { receiver, data: data.into() };
            let mut text: Vec<char> = request.to_string().chars().collect();
            damage.into_iter().for_each(|(place, new)| *place.get_mut(&mut text) = new);
            String::from_iter(text)
        },
    );
    prop_oneof![8 => damaged, 1 => ".*", 1 => Just("[".repeat(10_000))]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7100),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn events_name_only_peers_of_the_same_room(
        acts in vec((peer(), 0..3_u64, prop::option::weighted(0.8, request_text())), 0..80),
    ) {
        let sent = RefCell::new(Vec::new());
        let mut switchboard = Switchboard::new(2);
        let mut rooms: HashMap<PeerId, RoomCode> = HashMap::new();
        for (actor, room, text) in acts {
            let joined = rooms.get(&actor).cloned();
            let code = joined.clone().unwrap_or(RoomCode::generate(room));
            let mut signals = 0;
            if joined.is_none() {
                if switchboard.join(&code, actor, Tap(actor, &sent)).is_ok() {
                    rooms.insert(actor, code.clone());
                }
            } else if let Some(text) = text {
                let Ok(request) = text.parse() else { continue };
                if let JsonPeerRequest::Signal { receiver, .. } = &request {
                    signals = usize::from(*receiver != actor && rooms.get(receiver) == Some(&code));
                }
                switchboard.request(&code, actor, request);
            } else {
                switchboard.leave(&code, actor);
                rooms.remove(&actor);
            }
            let sent = sent.take();
            prop_assert!(sent.iter().all(|(receiver, _)| rooms.get(receiver) == Some(&code)));
            let from_actor = sent.iter().filter(|(_, event)| {
                matches!(event, JsonPeerEvent::Signal { sender, .. } if *sender == actor)
            });
            prop_assert_eq!(from_actor.count(), signals);
            prop_assert!(switchboard.rooms() <= 2);
        }
        rooms.iter().for_each(|(peer, code)| switchboard.leave(code, *peer));
        prop_assert_eq!(switchboard.rooms(), 0);
    }

    #[test]
    fn a_binding_request_gets_its_senders_address(id: [u8; 12], from: SocketAddr) {
        let answer = stun::answer(&[&BINDING_HEADER[..], &id].concat(), from).unwrap();
        let (mut response, mut mapped) = (Message::new(), XorMappedAddress::default());
        response.unmarshal_binary(&answer).unwrap();
        mapped.get_from(&response).unwrap();
        prop_assert_eq!((response.typ, response.transaction_id.0), (BINDING_SUCCESS, id));
        prop_assert_eq!((mapped.ip, mapped.port), (from.ip().to_canonical(), from.port()));
        // Or two servers could be set to answer each other for ever.
        prop_assert_eq!(stun::answer(&answer, from), None);
    }

    #[test]
    fn a_damaged_request_gets_a_small_answer_or_none(
        length in 0..40_u8,
        rest in vec(prop_oneof![0..5_u8, any::<u8>()], 0..60),
        from: SocketAddr,
    ) {
        let mut datagram = [&BINDING_HEADER[..], &rest].concat();
        datagram[3] = length;
        if let Some(answer) = stun::answer(&datagram, from) {
            prop_assert!(datagram.len() >= 20 + usize::from(length) && answer.len() <= 52);
        }
    }
}
