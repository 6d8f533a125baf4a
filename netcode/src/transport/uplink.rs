//! A client's traffic: the socket to the room and the datagrams to peers, behind the emulator. It
//! frames messages, counts bytes, measures the round trip and notices a dead socket.

use std::{collections::VecDeque, marker::PhantomData, time::Duration};

use kickback_protocol::{ClientMessage, Codec, Game, Message, Ping, RoomCode, Seat};

use super::{Emulator, Incoming, NetProfile, Outgoing};

const PING_INTERVAL: Duration = Duration::from_secs(1);
/// The round trip is the median of this many, so that one retransmission does not count.
const RTT_SAMPLES: usize = 5;
/// A socket that answers nothing for this long is dead, whatever the system says.
const SILENCE: Duration = Duration::from_secs(5);
/// After a longer gap between updates it was this process that stood still.
const OWN_FREEZE: Duration = Duration::from_secs(1);

pub(crate) struct Uplink<G: Game> {
    inbound: Emulator<Incoming>,
    outbound: Emulator<Outgoing>,
    /// Sent since the last update, and so without a time yet.
    queued: Vec<Outgoing>,
    connect: Option<Outgoing>,
    open: bool,
    /// For each seat, whether it has a direct link. Those past the end have none.
    pub direct: Vec<bool>,
    next_ping: Duration,
    unanswered_since: Option<Duration>,
    updated: Duration,
    rtts: VecDeque<Duration>,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub datagrams_sent: u64,
    game: PhantomData<fn(G)>,
}

impl<G: Game> Uplink<G> {
    pub fn new(net: NetProfile, seed: u64) -> Uplink<G> {
        Uplink {
            inbound: Emulator::new(net, seed),
            outbound: Emulator::new(net, !seed),
            queued: Vec::new(),
            connect: None,
            open: false,
            direct: Vec::new(),
            next_ping: Duration::ZERO,
            unanswered_since: None,
            updated: Duration::ZERO,
            rtts: VecDeque::new(),
            bytes_sent: 0,
            bytes_received: 0,
            datagrams_sent: 0,
            game: PhantomData,
        }
    }

    pub fn set_net(&mut self, net: NetProfile) {
        (self.inbound.profile, self.outbound.profile) = (net, net);
    }

    pub fn connect(&mut self, room: Option<RoomCode>) {
        self.inbound.reset_stream();
        self.outbound.reset_stream();
        self.queued.retain(|item| matches!(item, Outgoing::Datagram(..)));
        (self.connect, self.open) = (Some(Outgoing::Connect(room)), true);
        (self.next_ping, self.unanswered_since) = (Duration::ZERO, None);
    }

    pub fn close(&mut self) {
        if std::mem::take(&mut self.open) {
            self.queued.push(Outgoing::Close);
        }
    }

    /// Whether the socket is closed, and all that was sent on it has left.
    pub fn is_finished(&self) -> bool {
        !self.open && self.queued.is_empty() && self.outbound.is_flushed()
    }

    pub fn send(&mut self, message: impl Into<ClientMessage<G>>) {
        if self.open {
            let bytes = message.into().encode(Codec::Compact);
            self.bytes_sent += bytes.len() as u64;
            self.queued.push(Outgoing::Message(bytes));
        }
    }

    pub fn send_datagram(&mut self, seat: Seat, packet: Vec<u8>) {
        self.bytes_sent += packet.len() as u64;
        self.datagrams_sent += 1;
        self.queued.push(Outgoing::Datagram(seat, packet));
    }

    pub fn deliver(&mut self, item: Incoming, now: Duration) {
        match item {
            Incoming::Datagram(..) => self.inbound.send_datagram(item, now),
            _ => self.inbound.send_reliable(item, now),
        }
    }

    pub fn receive(&mut self, now: Duration) -> Option<Incoming> {
        if now > std::mem::replace(&mut self.updated, now) + OWN_FREEZE {
            self.unanswered_since = None;
        }
        while let Some(item) = self.inbound.receive(now) {
            match &item {
                Incoming::Datagram(_, packet) => self.bytes_received += packet.len() as u64,
                _ if !self.open => continue,
                Incoming::Message(bytes) => {
                    self.bytes_received += bytes.len() as u64;
                    self.unanswered_since = None;
                }
                Incoming::Closed(_) => {}
            }
            return Some(item);
        }
        let silent = self.open && self.unanswered_since.is_some_and(|since| now > since + SILENCE);
        silent.then(|| Incoming::Closed("The server does not answer.".into()))
    }

    pub fn poll(&mut self, now: Duration) -> Option<Outgoing> {
        for item in self.queued.drain(..) {
            match item {
                Outgoing::Datagram(..) => self.outbound.send_datagram(item, now),
                _ => self.outbound.send_reliable(item, now),
            }
        }
        self.connect.take().or_else(|| self.outbound.receive(now))
    }

    /// Sends a ping if one is due. `describe` says how the match is doing.
    pub fn ping(&mut self, describe: impl FnOnce() -> Ping, now: Duration) {
        if self.open && now >= self.next_ping {
            self.next_ping = now + PING_INTERVAL;
            self.unanswered_since.get_or_insert(now);
            self.send(Ping {
                sent: now.as_millis() as u32,
                rtt_ms: self.rtt().as_millis() as u16,
                ..describe()
            });
        }
    }

    pub fn pong(&mut self, sent: u32, now: Duration) {
        if self.rtts.is_empty() {
            // The room should hear the first measurement at once.
            self.next_ping = now;
        } else if self.rtts.len() == RTT_SAMPLES {
            self.rtts.pop_front();
        }
        let rtt = Duration::from_millis((now.as_millis() as u32).wrapping_sub(sent).into());
        self.rtts.push_back(rtt.min(SILENCE));
    }

    pub fn rtt(&self) -> Duration {
        let mut sorted = Vec::from(self.rtts.clone());
        sorted.sort();
        sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or_default()
    }
}
