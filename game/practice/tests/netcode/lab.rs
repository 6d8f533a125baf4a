//! The harness: one room, its clients, and the wires between them.

use std::time::Duration;

use kickback_netcode::{Client, Incoming, NetProfile, Notice, Outgoing, Record, Request, Stage};
use kickback_practice::{Autopilot, Hub, Port};
use kickback_protocol::{
    Arena, BotLevel, ClientMessage, Codec, Event, Forward, Hex64, Input, Log, MAX_SEATS, MatchOver,
    MatchmakingRequest, Message, Mode, Name, Packet, Presence, RoomOptions, Seat, Summary, Tick,
};
use kickback_relay::RoomConfig;
use kickback_sim::World;

/// As often as a native connection pumps.
const STEP: Duration = Duration::from_millis(2);
pub const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Asks for a room in which `players` start a match.
pub fn request(mode: Mode, players: u8, net: NetProfile) -> Request {
    let options = RoomOptions { mode, arena: Arena::Pitch, ..RoomOptions::default() };
    let join = MatchmakingRequest { options, players, ..MatchmakingRequest::default() };
    Request { room: Some("TEST".parse().unwrap()), join, net, record: true, ..Request::default() }
}

pub fn message(message: impl Into<ClientMessage>) -> Outgoing {
    Outgoing::Message(message.into().encode(Codec::Compact))
}

/// The message to the room that `item` is, if it is one.
pub fn to_room(item: &Outgoing) -> Option<ClientMessage> {
    let Outgoing::Message(bytes) = item else { return None };
    Some(ClientMessage::decode(bytes, Codec::Compact).unwrap())
}

/// Changes, multiplies or swallows what a client sends.
type Tamper = Box<dyn FnMut(Outgoing) -> Vec<Outgoing>>;

pub struct Peer {
    pub client: Client,
    pub port: Port,
    pub pilot: Option<Autopilot>,
    pub tamper: Option<Tamper>,
    /// Its process stands still until then.
    pub frozen_until: Duration,
    /// Until then its socket's data waits and its datagrams are lost.
    pub partitioned_until: Duration,
    /// Until then only its socket's data waits.
    pub socket_stalled_until: Duration,
    pub direct: [bool; MAX_SEATS],
    pub clock_rate: f64,
    /// Until then its process runs at only this share of that rate.
    pub slowed: (Duration, f64),
    /// The names that the room has given for the seats.
    pub names: Vec<(Tick, Seat, Name)>,
    /// It has lost its seat, and stayed in the room.
    pub unseated: bool,
    clock: Duration,
    /// Each time that confirmed ticks were undone without a desync: from which tick, back to which.
    pub undone: Vec<(Tick, Tick)>,
    confirmed: Tick,
    repairing: bool,
    held_in: Vec<Incoming>,
    held_out: Vec<Outgoing>,
}

impl Peer {
    pub fn seat(&self) -> Seat {
        self.client.seat().expect("the peer has a seat")
    }

    pub fn tick(&self) -> Tick {
        self.client.stats().tick
    }

    /// Whether the room's last lobby message had it in control of a seat.
    pub fn is_here(&self) -> bool {
        let me = self.client.seat().and_then(|seat| self.client.lobby()?.player(seat));
        me.is_some_and(|me| me.presence == Presence::Here)
    }

    pub fn kill(&mut self) {
        self.frozen_until = Duration::MAX;
    }

    pub fn is_dead(&self) -> bool {
        self.frozen_until == Duration::MAX
    }

    /// Replaces the bot with a held input.
    pub fn hold(&mut self, input: Input) {
        self.pilot = None;
        self.client.input(input);
    }

    /// Lets `change` rewrite each message to the room.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut ClientMessage) + 'static) {
        self.tamper = Some(Box::new(move |item| {
            let Some(mut message) = to_room(&item) else { return vec![item] };
            change(&mut message);
            vec![Outgoing::Message(message.encode(Codec::Compact))]
        }));
    }

    /// Whatever its world is, it says that it has won 0:9.
    pub fn claim_victory(&mut self) {
        self.rewrite(|message| {
            if let ClientMessage::StateHash(report) = message {
                report.state = Summary { hash: Hex64(1), score: [0, 9], clock: 0, over: true };
            }
        });
    }

    /// Replaces each of its packets to other peers, direct or forwarded, with what `forge` makes of it.
    pub fn forge(&mut self, mut forge: impl FnMut(Seat, Packet) -> Vec<Vec<u8>> + 'static) {
        self.tamper = Some(Box::new(move |item| match &item {
            Outgoing::Datagram(seat, bytes) => {
                let forged = forge(*seat, Packet::decode(bytes).unwrap()).into_iter();
                forged.map(|bytes| Outgoing::Datagram(*seat, bytes)).collect()
            }
            Outgoing::Message(bytes) => match ClientMessage::decode(bytes, Codec::Compact).unwrap()
            {
                ClientMessage::Forward(Forward { seat, packet }) => {
                    let forged = forge(seat, Packet::decode(&packet).unwrap()).into_iter();
                    forged.map(|packet| message(Forward { seat, packet })).collect()
                }
                _ => vec![item],
            },
            _ => vec![item],
        }));
    }

    /// It tells each other peer that it runs another way, and the room the truth.
    pub fn equivocate(&mut self) {
        self.forge(|seat, mut packet| {
            let move_x = [100, -100][seat.index() % 2];
            packet.inputs.runs.iter_mut().for_each(|run| run.1.move_x = move_x);
            vec![packet.encode()]
        });
    }

    /// Whether it has been told this since the last call.
    pub fn was_told(&mut self, notice: &Notice) -> bool {
        self.client.take_notices().contains(notice)
    }

    fn watch_records(&mut self) {
        for record in self.client.take_records() {
            match record {
                Record::Start(_) => self.confirmed = Tick(0),
                Record::Name { tick, seat, name } => self.names.push((tick, seat, name)),
                Record::Desync { .. } => self.repairing = true,
                Record::Tick { view, .. } => {
                    if view.tick != self.confirmed + 1 && !self.repairing {
                        self.undone.push((self.confirmed, view.tick - 1));
                    }
                    (self.confirmed, self.repairing) = (view.tick, false);
                }
                Record::End(_) => {}
            }
        }
    }
}

pub struct Lab {
    pub hub: Hub,
    pub peers: Vec<Peer>,
    pub now: Duration,
    /// While false, sockets do not open, and the room stands still.
    pub server_up: bool,
    seed: u64,
}

impl Lab {
    pub fn new(seed: u64) -> Lab {
        Lab {
            hub: Hub::new(RoomConfig::default(), seed),
            peers: Vec::new(),
            now: Duration::ZERO,
            server_up: true,
            seed,
        }
    }

    /// A match of bots that has just started. Peer `n` has seat `n`.
    pub fn playing(mode: Mode, players: u8, net: NetProfile) -> Lab {
        Lab::with(vec![request(mode, players, net); players.into()])
    }

    /// Seats the requests in order, and runs until their match is announced.
    pub fn with(requests: Vec<Request>) -> Lab {
        let mut lab = Lab::new(7);
        for request in requests {
            let peer = lab.add(request);
            lab.run_until(secs(3), |lab| lab.peers[peer].client.seat().is_some());
        }
        lab.run_until(secs(3), |lab| lab.peers.iter().all(|peer| peer.client.game().is_some()));
        lab
    }

    pub fn add(&mut self, mut request: Request) -> usize {
        let index = self.peers.len();
        let seed = self.seed * 100 + index as u64;
        request.join.name = Name::new(&format!("Peer {index}"));
        self.peers.push(Peer {
            client: Client::new(request, seed),
            port: self.hub.port(),
            pilot: Some(Autopilot::new(BotLevel::Normal, seed)),
            tamper: None,
            frozen_until: Duration::ZERO,
            partitioned_until: Duration::ZERO,
            socket_stalled_until: Duration::ZERO,
            direct: [true; MAX_SEATS],
            clock_rate: 1.0,
            slowed: (Duration::ZERO, 1.0),
            names: Vec::new(),
            unseated: false,
            clock: self.now,
            undone: Vec::new(),
            confirmed: Tick(0),
            repairing: false,
            held_in: Vec::new(),
            held_out: Vec::new(),
        });
        index
    }

    pub fn step(&mut self) {
        self.now += STEP;
        let Lab { hub, now, server_up, .. } = self;
        if *server_up {
            hub.advance(*now);
        }
        for peer in &mut self.peers {
            let partitioned = *now < peer.partitioned_until;
            let stalled = partitioned || *now < peer.socket_stalled_until;
            let arrived = hub.take(peer.port).into_iter();
            let frozen = *now < peer.frozen_until;
            let share = if *now < peer.slowed.0 { peer.slowed.1 } else { 1.0 };
            peer.clock += STEP.mul_f64(peer.clock_rate * share);
            let local = peer.clock;
            for item in arrived {
                match item {
                    Incoming::Datagram(..) if partitioned || frozen => {}
                    Incoming::Datagram(..) => peer.client.deliver(item, local),
                    // It came on a socket that the client has dropped.
                    _ if matches!(peer.held_out.first(), Some(Outgoing::Connect(_))) => {}
                    _ => peer.held_in.push(item),
                }
            }
            if frozen {
                continue;
            }
            if !stalled {
                peer.held_in.drain(..).for_each(|item| peer.client.deliver(item, local));
            }
            peer.pilot.iter_mut().for_each(|pilot| pilot.drive(&mut peer.client));
            peer.client.set_direct(peer.direct);
            let seated = peer.client.seat().is_some();
            peer.client.update(local);
            peer.unseated |= seated && peer.client.seat().is_none();
            peer.watch_records();
            while let Some(item) = peer.client.poll(local) {
                for item in peer.tamper.as_mut().map_or(vec![item.clone()], |tamper| tamper(item)) {
                    match item {
                        Outgoing::Datagram(..) if partitioned => {}
                        Outgoing::Datagram(..) => hub.send(peer.port, item, *now),
                        Outgoing::Connect(_) if !*server_up => {
                            peer.held_in = vec![Incoming::Closed("Refused.".into())]
                        }
                        _ if !*server_up => {}
                        Outgoing::Connect(_) => {
                            (peer.held_in, peer.held_out) = (Vec::new(), vec![item])
                        }
                        _ => peer.held_out.push(item),
                    }
                }
            }
            if !stalled && !peer.held_out.is_empty() {
                peer.held_out.drain(..).for_each(|item| hub.send(peer.port, item, *now));
            }
        }
    }

    pub fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.step();
        }
    }

    /// Runs until `done`, and returns how long that took. Fails after `limit`.
    #[track_caller]
    pub fn run_until(
        &mut self,
        limit: Duration,
        mut done: impl FnMut(&mut Lab) -> bool,
    ) -> Duration {
        let start = self.now;
        while !done(self) {
            assert!(self.now < start + limit, "not within {limit:?}: {}", self.describe());
            self.step();
        }
        self.now - start
    }

    /// Runs until `peer` has the result, which must be what the log gives.
    #[track_caller]
    pub fn run_to_the_true_result(&mut self, peer: usize) -> MatchOver {
        self.run_until(secs(330), |lab| matches!(lab.peers[peer].client.stage(), Stage::Over(_)));
        self.run(secs(1));
        let Stage::Over(result) = self.peers[peer].client.stage() else { unreachable!() };
        let mut world = World::new(self.peers[peer].client.game().unwrap().settings());
        while world.tick() < self.log().end() {
            world.step(&self.log().step(world.tick()));
        }
        let Summary { score, over, .. } = world.summary();
        assert!(over, "the match was ended early: {}", self.describe());
        assert_eq!(result, MatchOver { score, void: None, verified: true });
        result
    }

    /// How many ticks a second the log grows by over this time.
    pub fn pace(&mut self, time: Duration) -> f64 {
        let before = self.log().end();
        self.run(time);
        f64::from(self.log().end().since(before)) / time.as_secs_f64()
    }

    pub fn stop_server(&mut self) {
        self.server_up = false;
        self.peers
            .iter_mut()
            .for_each(|peer| peer.held_in.push(Incoming::Closed("The server stopped.".into())));
    }

    pub fn log(&self) -> &Log {
        self.hub.room().log().expect("a match has started")
    }

    pub fn events(&self) -> Vec<(Tick, Event)> {
        self.log().chunk(Tick(0), self.log().end()).events
    }

    /// The ticks at which a player gained (true) or lost (false) control of `seat`.
    pub fn control(&self, seat: Seat) -> Vec<(Tick, bool)> {
        let change = |(tick, event)| match event {
            Event::SeatTaken(other) if other == seat => Some((tick, true)),
            Event::SeatToBot(other, _) | Event::SeatFreed(other) if other == seat => {
                Some((tick, false))
            }
            _ => None,
        };
        self.events().into_iter().filter_map(change).collect()
    }

    /// Whether the room's log has this peer in control of its seat, and the peer knows it.
    pub fn controls(&self, peer: usize) -> bool {
        let peer = &self.peers[peer];
        let last = peer.client.seat().and_then(|seat| self.control(seat).pop());
        peer.client.stage() == Stage::Playing
            && last.is_some_and(|(tick, taken)| taken && peer.tick() > tick)
    }

    /// Every press that the room has logged for `seat`, with its tick.
    pub fn presses(&self, seat: Seat) -> Vec<(Tick, Input)> {
        let inputs = Tick(0)
            .until(self.log().end())
            .map(|tick| (tick, self.log().step(tick).inputs[seat.index()]));
        inputs.filter(|(_, input)| input.has_press()).collect()
    }

    /// These peers have kept up, and their hashes equal a straight simulation of the room's log.
    #[track_caller]
    pub fn assert_agree(&self, peers: impl IntoIterator<Item = usize>) {
        let peers: Vec<_> = peers.into_iter().collect();
        let mut world = World::new(self.peers[peers[0]].client.game().unwrap().settings());
        let mut truth: Vec<(Tick, Hex64)> = Vec::new();
        while world.tick() < self.log().end() {
            world.step(&self.log().step(world.tick()));
            truth.extend(world.tick().0.is_multiple_of(60).then(|| (world.tick(), world.hash())));
        }
        assert!(truth.len() >= 2, "hardly any play: {}", self.describe());
        for peer in peers {
            let hashes = self.peers[peer].client.report().hashes;
            assert!(hashes.len() + 2 >= truth.len(), "peer {peer} is behind: {}", self.describe());
            let wrong =
                truth.iter().filter(|(tick, hash)| hashes.get(tick).is_some_and(|own| own != hash));
            let wrong: Vec<_> = wrong.map(|(tick, _)| tick.0).collect();
            assert_eq!(wrong, [0; 0], "peer {peer} differs from the log: {}", self.describe());
        }
    }

    /// Everyone agrees, without any alarm, and no confirmed tick was undone.
    #[track_caller]
    pub fn assert_clean(&self, peers: impl IntoIterator<Item = usize> + Clone) {
        self.assert_agree(peers.clone());
        assert_eq!(self.hub.divergences(), 0, "{}", self.describe());
        peers.into_iter().for_each(|peer| assert_eq!(self.peers[peer].undone, [], "peer {peer}"));
    }

    pub fn describe(&self) -> String {
        let peer = |(index, peer): (usize, &Peer)| {
            let client = &peer.client;
            format!(
                "\n  peer {index}: {:?} at {} in {:?}, dead: {}",
                client.stage(),
                peer.tick(),
                client.seat(),
                peer.is_dead()
            )
        };
        let log = self
            .hub
            .room()
            .log()
            .map(|log| format!("log ends at {}; {:?}", log.end(), self.events()));
        let peers: String = self.peers.iter().enumerate().map(peer).collect();
        format!("seed {} at {:?}; {}{peers}", self.seed, self.now, log.unwrap_or_default())
    }
}
