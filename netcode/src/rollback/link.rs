//! Chooses, pair by pair, between the direct link and the way through the room. Links outlast epochs.

use std::time::Duration;

use kickback_protocol::{Forward, Game, Packet, Seat};

use crate::{Path, transport::Uplink};

/// A direct link this silent is not relied on. It is short enough that the relayed packets arrive
/// before the prediction window runs out.
const SILENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default)]
struct PeerLink {
    heard_directly: Option<Duration>,
    /// The peer's last packet said that it hears us directly.
    hears_us: bool,
    /// None until a packet has come.
    path: Option<Path>,
    /// The peer has sent inputs that contradict the room's log, so only the room's copy counts.
    distrusted: bool,
}

impl PeerLink {
    fn is_heard(&self, within: Duration, now: Duration) -> bool {
        self.heard_directly.is_some_and(|heard| now <= heard + within)
    }
}

pub(crate) struct Links {
    links: Vec<PeerLink>,
    /// Those who played in the last epoch.
    seats: Vec<Seat>,
    pub dropped: u32,
}

impl Links {
    pub fn new(seats: usize) -> Links {
        Links { links: vec![PeerLink::default(); seats], seats: Vec::new(), dropped: 0 }
    }

    /// Nobody sends between epochs, which says nothing against a link.
    pub fn resume(&mut self, now: Duration) {
        for link in self.links.iter_mut().filter(|link| link.path == Some(Path::Direct)) {
            link.heard_directly = Some(now);
        }
    }

    /// Sends directly if there is a link, and through the room too until both ends hear it.
    pub fn send<G: Game>(
        &self,
        seat: Seat,
        mut packet: Packet<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) {
        let link = &self.links[seat.index()];
        let linked = uplink.direct.get(seat.index()) == Some(&true);
        packet.hears_direct = link.is_heard(SILENCE, now);
        let bytes = packet.encode();
        if !(linked && packet.hears_direct && link.hears_us) {
            uplink.send(Forward { seat, packet: bytes.clone() });
        }
        if linked {
            uplink.send_datagram(seat, bytes);
        }
    }

    pub fn heard<G: Game>(&mut self, seat: Seat, packet: &Packet<G>, path: Path, now: Duration) {
        let link = &mut self.links[seat.index()];
        link.hears_us = packet.hears_direct;
        if path == Path::Direct {
            link.heard_directly = Some(now);
        }
        // While a link comes up or wavers, the same packets come both ways.
        link.path =
            Some(if link.is_heard(SILENCE * 3, now) { Path::Direct } else { Path::Relayed });
    }

    pub fn distrust(&mut self, seat: Seat) {
        self.links[seat.index()].distrusted = true;
    }

    /// Whether to believe the inputs in this peer's packets.
    pub fn is_trusted(&self, seat: Seat) -> bool {
        !self.links[seat.index()].distrusted
    }

    /// An epoch begins with these seats. A liar can come back in any seat and under any name, so
    /// after a lie nobody who enters is believed.
    pub fn admit(&mut self, seats: &[Seat]) {
        let lied_to = self.links.iter().any(|link| link.distrusted);
        for seat in seats.iter().filter(|seat| !self.seats.contains(seat)) {
            self.links[seat.index()].distrusted |= lied_to;
        }
        self.seats = seats.to_vec();
    }

    pub fn path(&self, seat: Seat) -> Option<Path> {
        self.links[seat.index()].path
    }
}
