//! One client in the [`Lab`](super::Lab), with all that can be wrong with its machine and its line.

use std::time::Duration;

use kickback_protocol::{
    ClientMessage, Codec, Forward, Game, Hex64, Message, Packet, Presence, Seat, SeatName, Summary,
    Tick,
};

use crate::{
    Client, ClientEvent, Notice,
    transport::{Incoming, LocalRoom, Outgoing, Port},
};

/// Plays a client. It is called before each of the client's updates.
pub type Pilot<G> = Box<dyn FnMut(&mut Client<G>)>;
/// Changes, multiplies or swallows what a client sends.
pub type Tamper = Box<dyn FnMut(Outgoing) -> Vec<Outgoing>>;
type Listener<G> = Box<dyn FnMut(&ClientEvent<G>)>;

/// A client in the lab. Times are the lab's.
pub struct Peer<G: Game> {
    /// The real client. The lab takes its events.
    pub client: Client<G>,
    /// Its place at the room. A new one is a change of address.
    pub port: Port,
    /// Who plays it.
    pub pilot: Option<Pilot<G>>,
    /// What it does to its own traffic.
    pub tamper: Option<Tamper>,
    /// Gets each of the client's events.
    pub listener: Option<Listener<G>>,
    /// Its process stands still until then.
    pub frozen_until: Duration,
    /// Until then its socket's data waits and its datagrams are lost.
    pub partitioned_until: Duration,
    /// Until then only its socket's data waits.
    pub socket_stalled_until: Duration,
    /// For each seat, whether it has a direct link there.
    pub direct: Vec<bool>,
    /// How fast its clock runs; 1 is right.
    pub clock_rate: f64,
    /// Until then its process runs at only this share of that rate.
    pub slowed: (Duration, f64),
    /// The names that the room has given for the seats.
    pub names: Vec<SeatName>,
    /// It has lost its seat, and stayed in the room.
    pub unseated: bool,
    /// Each time that confirmed ticks were undone without a desync: from which tick, back to which.
    pub undone: Vec<(Tick, Tick)>,
    notices: Vec<Notice>,
    clock: Duration,
    confirmed: Tick,
    repairing: bool,
    pub(super) held_in: Vec<Incoming>,
    held_out: Vec<Outgoing>,
}

impl<G: Game> Peer<G> {
    pub(super) fn new(client: Client<G>, port: Port, pilot: Pilot<G>, now: Duration) -> Self {
        Peer {
            client,
            port,
            pilot: Some(pilot),
            tamper: None,
            listener: None,
            frozen_until: Duration::ZERO,
            partitioned_until: Duration::ZERO,
            socket_stalled_until: Duration::ZERO,
            direct: vec![true; G::SEATS],
            clock_rate: 1.0,
            slowed: (Duration::ZERO, 1.0),
            names: Vec::new(),
            unseated: false,
            undone: Vec::new(),
            notices: Vec::new(),
            clock: now,
            confirmed: Tick(0),
            repairing: false,
            held_in: Vec::new(),
            held_out: Vec::new(),
        }
    }

    /// Its seat. Fails the test if it has none.
    #[track_caller]
    pub fn seat(&self) -> Seat {
        self.client.seat().expect("the peer has a seat")
    }

    /// Its last confirmed tick.
    pub fn tick(&self) -> Tick {
        self.client.confirmed().map_or(Tick(0), |moment| moment.tick)
    }

    /// Whether the room's last lobby message had it in control of a seat.
    pub fn is_here(&self) -> bool {
        let me = self.client.seat().and_then(|seat| self.client.lobby()?.player(seat));
        me.is_some_and(|me| me.presence == Presence::Here)
    }

    /// Stops its process for good, and leaves its socket open.
    pub fn kill(&mut self) {
        self.frozen_until = Duration::MAX;
    }

    /// Whether it has been killed.
    pub fn is_dead(&self) -> bool {
        self.frozen_until == Duration::MAX
    }

    /// Replaces its pilot with one input.
    pub fn hold(&mut self, input: G::Input) {
        self.pilot = None;
        self.client.input(input);
    }

    /// Its notices since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Whether this is among its notices since the last call.
    pub fn was_told(&mut self, notice: &Notice) -> bool {
        self.take_notices().contains(notice)
    }

    /// Lets `change` rewrite each of its messages to the room.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut ClientMessage<G>) + 'static) {
        self.tamper = Some(Box::new(move |item| {
            let Some(mut message) = to_room(&item) else { return vec![item] };
            change(&mut message);
            vec![Outgoing::Message(message.encode(Codec::Compact))]
        }));
    }

    /// Whatever its state is, it says that the match is over with this score.
    pub fn claim_result(&mut self, score: G::Score) {
        self.rewrite(move |message| {
            if let ClientMessage::StateHash(report) = message {
                report.state = Summary { hash: Hex64(1), score, clock: 0, over: true };
            }
        });
    }

    /// Replaces each of its packets to other peers, direct or forwarded, with what `forge` makes of it.
    pub fn forge(&mut self, mut forge: impl FnMut(Seat, Packet<G>) -> Vec<Vec<u8>> + 'static) {
        let read = |bytes: &[u8]| Packet::decode(bytes).expect("a client's own packet is sound");
        self.tamper = Some(Box::new(move |item| match (&item, to_room::<G>(&item)) {
            (Outgoing::Datagram(seat, bytes), _) => {
                let forged = forge(*seat, read(bytes)).into_iter();
                forged.map(|bytes| Outgoing::Datagram(*seat, bytes)).collect()
            }
            (_, Some(ClientMessage::Forward(Forward { seat, packet }))) => {
                let forward = |packet| ClientMessage::<G>::from(Forward { seat, packet });
                let forged = forge(seat, read(&packet)).into_iter().map(forward);
                forged.map(|message| Outgoing::Message(message.encode(Codec::Compact))).collect()
            }
            _ => vec![item],
        }));
    }

    /// It tells the room the truth, but peers in even seats that it holds one of `lies`, and those in
    /// odd seats the other.
    pub fn equivocate(&mut self, lies: [G::Input; 2]) {
        self.forge(move |seat, mut packet| {
            for run in &mut packet.inputs.runs {
                run.1 = G::with_press(lies[seat.index() % 2], run.1);
            }
            vec![packet.encode()]
        });
    }

    /// Lets `elapsed` pass, which ends at `now`. `server` does not answer unless `server_up`.
    pub(super) fn step(
        &mut self,
        server: &mut LocalRoom<G>,
        server_up: bool,
        elapsed: Duration,
        now: Duration,
    ) {
        let partitioned = now < self.partitioned_until;
        let stalled = partitioned || now < self.socket_stalled_until;
        let frozen = now < self.frozen_until;
        let share = if now < self.slowed.0 { self.slowed.1 } else { 1.0 };
        self.clock += elapsed.mul_f64(self.clock_rate * share);
        for item in server.take(self.port) {
            match item {
                Incoming::Datagram(..) if partitioned || frozen => {}
                Incoming::Datagram(..) => self.client.deliver(item, self.clock),
                // It came on a socket that the client has dropped.
                _ if matches!(self.held_out.first(), Some(Outgoing::Connect(_))) => {}
                _ => self.held_in.push(item),
            }
        }
        if frozen {
            return;
        }
        if !stalled {
            self.held_in.drain(..).for_each(|item| self.client.deliver(item, self.clock));
        }
        self.update_client();
        for item in self.outgoing() {
            match item {
                Outgoing::Datagram(..) if partitioned => {}
                Outgoing::Datagram(..) => server.send(self.port, item, now),
                Outgoing::Connect(_) if !server_up => {
                    self.held_in = vec![Incoming::Closed("Refused.".into())]
                }
                _ if !server_up => {}
                Outgoing::Connect(_) => (self.held_in, self.held_out) = (Vec::new(), vec![item]),
                _ => self.held_out.push(item),
            }
        }
        if !stalled {
            self.held_out.drain(..).for_each(|item| server.send(self.port, item, now));
        }
    }

    fn update_client(&mut self) {
        if let Some(pilot) = &mut self.pilot {
            pilot(&mut self.client);
        }
        self.client.set_direct(&self.direct);
        let seated = self.client.seat().is_some();
        self.client.update(self.clock);
        self.unseated |= seated && self.client.seat().is_none();
        while let Some(event) = self.client.next_event() {
            if let Some(listener) = &mut self.listener {
                listener(&event);
            }
            self.note(event);
        }
    }

    fn outgoing(&mut self) -> Vec<Outgoing> {
        let sent = std::iter::from_fn(|| self.client.poll(self.clock));
        match &mut self.tamper {
            Some(tamper) => sent.flat_map(tamper).collect(),
            None => sent.collect(),
        }
    }

    fn note(&mut self, event: ClientEvent<G>) {
        match event {
            ClientEvent::Notice(notice) => self.notices.push(notice),
            ClientEvent::MatchStarted(_) => self.confirmed = Tick(0),
            ClientEvent::SeatNamed(entry) => self.names.push(entry),
            ClientEvent::Desynced { .. } => self.repairing = true,
            ClientEvent::Confirmed { moment, .. } => {
                if moment.tick != self.confirmed + 1 && !self.repairing {
                    self.undone.push((self.confirmed, moment.tick - 1));
                }
                (self.confirmed, self.repairing) = (moment.tick, false);
            }
            _ => {}
        }
    }
}

/// The message to the room that `item` is, if it is one.
fn to_room<G: Game>(item: &Outgoing) -> Option<ClientMessage<G>> {
    let Outgoing::Message(bytes) = item else { return None };
    ClientMessage::decode(bytes, Codec::Compact).ok()
}
