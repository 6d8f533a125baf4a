//! Direct links to the other players of a room, set up through its signaling service.
//!
//! Only peers that the room lists as players get a link, so nobody else learns a player's address.
//! Links that are up outlive the signaling connection.

use std::{collections::BTreeMap, time::Duration};

use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use kickback_protocol::{
    Command, Game, MAX_PACKET, MAX_ROLLBACK_SEATS, Rendezvous, RoomCode, Seat,
};
use matchbox_socket::{PeerEvent, PeerId, PeerRequest, PeerSignal, RtcIceServerConfig};

use super::{
    ServerUrl,
    pair::Pair,
    signal::clean_signal,
    websocket::{Framing, WebSocket},
};
use crate::{Client, transport::Incoming};

const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// Under the idle limits of proxies.
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const ANNOUNCE_INTERVAL: Duration = Duration::from_secs(1);
/// Peers that signal but are not listed yet, and those that are, together.
const MAX_CONTACTS: usize = 4 * MAX_ROLLBACK_SEATS;
/// A handshake is one description and a few candidates.
const MAX_SIGNALS: u32 = 64;
/// The least time between two handshakes with one seat, each of which takes a socket.
const HANDSHAKE_INTERVAL: Duration = Duration::from_secs(2);

struct Contact {
    events: UnboundedSender<PeerEvent>,
    signals: u32,
    /// Began on the present signaling connection.
    current: bool,
    /// The signals wait here until the room lists the peer.
    waiting: Option<UnboundedReceiver<PeerEvent>>,
    link: Option<(Seat, Pair)>,
}

pub(super) struct Mesh {
    url: String,
    ice: RtcIceServerConfig,
    signaling: Option<WebSocket>,
    id: Option<PeerId>,
    /// The room's last lobby had that id.
    listed: bool,
    contacts: BTreeMap<PeerId, Contact>,
    requests: (UnboundedSender<PeerRequest>, UnboundedReceiver<PeerRequest>),
    next_connect: Duration,
    next_keep_alive: Duration,
    next_announce: Duration,
    next_handshake: BTreeMap<Seat, Duration>,
}

impl Mesh {
    pub fn new(server: &ServerUrl, code: &RoomCode, rendezvous: &Rendezvous) -> Mesh {
        let (username, credential) = rendezvous.ice_login.clone().unzip();
        Mesh {
            url: server.signaling(code, rendezvous),
            ice: RtcIceServerConfig { urls: server.ice_servers(rendezvous), username, credential },
            signaling: None,
            id: None,
            listed: false,
            contacts: BTreeMap::new(),
            requests: mpsc::unbounded(),
            next_connect: Duration::ZERO,
            next_keep_alive: Duration::ZERO,
            next_announce: Duration::ZERO,
            next_handshake: Default::default(),
        }
    }

    pub fn send(&self, to: Seat, packet: Vec<u8>) {
        if let Some((_, pair)) =
            self.contacts.values().filter_map(|c| c.link.as_ref()).find(|link| link.0 == to)
        {
            pair.send(packet);
        }
    }

    pub fn update<G: Game>(&mut self, client: &mut Client<G>, now: Duration) {
        self.signal(client.is_in_room(), now);
        let Some(lobby) = client.lobby() else { return };
        let seat_of = |id: &PeerId| {
            lobby
                .players
                .iter()
                .find(|player| player.peer == Some(id.0.into_bytes()))
                .map(|player| player.player_id)
        };
        // A room that seats this player anew has forgotten the id, so the others have dropped their
        // links to it. Only a new id makes them offer again.
        let listed = self.id.is_some_and(|id| seat_of(&id).is_some());
        if std::mem::replace(&mut self.listed, listed) && !listed && self.id.is_some() {
            self.hang_up(now);
        }
        self.contacts.retain(|id, contact| {
            let Some(seat) = seat_of(id) else { return contact.link.is_none() };
            let next_handshake = self.next_handshake.entry(seat).or_default();
            if let Some(events) = contact.waiting.take_if(|_| now >= *next_handshake) {
                *next_handshake = now + HANDSHAKE_INTERVAL;
                #[cfg(target_arch = "wasm32")]
                if !super::platform::can_link(&self.ice) {
                    return false;
                }
                contact.link = Some((
                    seat,
                    Pair::open(*id, self.ice.clone(), events, self.requests.0.clone()),
                ));
            }
            contact.link.iter_mut().for_each(|link| link.0 = seat);
            true
        });
        if let Some(id) = self.id.filter(|id| seat_of(id).is_none() && now >= self.next_announce) {
            self.next_announce = now + ANNOUNCE_INTERVAL;
            client.command(Command::Peer(id.0.into_bytes()));
        }

        let mut direct = vec![false; G::SEATS];
        for (seat, pair) in self.contacts.values_mut().filter_map(|contact| contact.link.as_mut()) {
            direct[seat.index()] = pair.state() == Some(true);
            while let Some(mut packet) = pair.receive() {
                // One byte over is enough for the client to count it as dropped.
                packet.truncate(MAX_PACKET + 1);
                client.deliver(Incoming::Datagram(*seat, packet), now);
            }
        }
        client.set_direct(&direct);
    }

    /// A new signaling id means new links, so it waits until the room can tell the others of it.
    fn signal(&mut self, in_room: bool, now: Duration) {
        if self.signaling.is_none() && in_room && now >= self.next_connect {
            self.signaling = Some(WebSocket::open(self.url.clone(), Framing::Text));
        }
        while let Some(received) = self.signaling.as_mut().and_then(WebSocket::receive) {
            let Ok(text) = received else {
                self.hang_up(now);
                break;
            };
            if let Ok(event) = serde_json::from_slice(&text) {
                self.handle(event);
            }
        }
        if now >= self.next_keep_alive {
            self.next_keep_alive = now + KEEP_ALIVE;
            let _ = self.requests.0.unbounded_send(PeerRequest::KeepAlive);
        }
        while let Ok(request) = self.requests.1.try_recv() {
            let text = serde_json::to_vec(&request).expect("a request is plain data");
            self.signaling.iter().for_each(|signaling| signaling.send(text.clone()));
        }
    }

    fn hang_up(&mut self, now: Duration) {
        (self.signaling, self.id, self.next_connect) = (None, None, now + RETRY_INTERVAL);
        self.contacts.retain(|_, contact| contact.link.is_some());
        self.contacts.values_mut().for_each(|contact| contact.current = false);
    }

    fn handle(&mut self, event: PeerEvent) {
        match event {
            PeerEvent::IdAssigned(id) => (self.id, self.next_announce) = (Some(id), Duration::ZERO),
            PeerEvent::NewPeer(id) => self.contact(id, PeerEvent::NewPeer(id)),
            PeerEvent::PeerLeft(id) => {
                self.contacts.retain(|other, contact| *other != id || contact.link.is_some())
            }
            PeerEvent::Signal { sender, data } => {
                let Some(data) = clean_signal(&data) else {
                    return tracing::debug!("dropped a signal that is not usable");
                };
                let is_offer = matches!(data, PeerSignal::Offer(_));
                let event = PeerEvent::Signal { sender, data };
                match self.contacts.get_mut(&sender).filter(|contact| contact.current) {
                    Some(contact) if contact.signals < MAX_SIGNALS => {
                        contact.signals += 1;
                        let _ = contact.events.unbounded_send(event);
                    }
                    None if is_offer => self.contact(sender, event),
                    _ => {}
                }
            }
        }
    }

    fn contact(&mut self, id: PeerId, first: PeerEvent) {
        if self.contacts.len() < MAX_CONTACTS {
            let (events, waiting) = mpsc::unbounded();
            let _ = events.unbounded_send(first);
            self.contacts.insert(
                id,
                Contact { events, signals: 0, current: true, waiting: Some(waiting), link: None },
            );
        }
    }
}
