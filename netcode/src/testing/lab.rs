//! A real room and real clients, on a network that the test controls, in virtual time.

use std::time::Duration;

use kickback_protocol::{
    Event, Game, GameExt, Log, MatchOver, Mode, Name, Seat, Simulation, Summary, Tick,
};

use super::{Peer, Pilot, RandomInputs};
use crate::{
    Client, NetProfile, Request, Stage,
    report::REPORT_INTERVAL,
    transport::{Incoming, LocalRoom},
};

/// As often as a native connection pumps.
const STEP: Duration = Duration::from_millis(2);
/// How long the lab waits for a seat, and then for a start.
const ENTRY_LIMIT: Duration = Duration::from_secs(3);

/// One room and its clients. A minute of bad network takes only as long as its steps do, and every
/// run follows from the seed.
pub struct Lab<G: Game> {
    /// The room, and the wires to it.
    pub server: LocalRoom<G>,
    /// The clients, in the order in which they were added.
    pub peers: Vec<Peer<G>>,
    /// The time.
    pub now: Duration,
    /// While false, sockets do not open, and the room stands still.
    pub server_up: bool,
    /// Makes each new peer's pilot from a seed. At first that is one who plays at random.
    pub pilots: fn(u64) -> Pilot<G>,
    seed: u64,
}

impl<G: Game> Lab<G> {
    /// An empty room.
    pub fn new(seed: u64) -> Self {
        let server = LocalRoom::new(seed);
        Lab {
            server,
            peers: Vec::new(),
            now: Duration::ZERO,
            server_up: true,
            pilots: random_pilot,
            seed,
        }
    }

    /// Asks for the lab's room, where `players` start a match, over a line like `net`.
    pub fn request(mode: Mode, players: u8, net: NetProfile) -> Request<G> {
        let mut request = Request::new(Some(LocalRoom::<G>::code()), mode);
        (request.join.players, request.net) = (players, net);
        request
    }

    /// A match that has just started. Peer `n` has seat `n`.
    pub fn playing(mode: Mode, players: u8, net: NetProfile) -> Self {
        Lab::with(vec![Lab::request(mode, players, net); players.into()])
    }

    /// Seats the requests in order, and runs until their match is announced.
    pub fn with(requests: Vec<Request<G>>) -> Self {
        let mut lab = Lab::new(7);
        lab.start(requests, |_, _| {});
        lab
    }

    /// The same in this lab. `prepare` gets each new peer and its number, before it connects.
    pub fn start(
        &mut self,
        requests: Vec<Request<G>>,
        mut prepare: impl FnMut(usize, &mut Peer<G>),
    ) {
        for request in requests {
            let peer = self.add(request);
            prepare(peer, &mut self.peers[peer]);
            self.run_until(ENTRY_LIMIT, |lab| lab.peers[peer].client.seat().is_some());
        }
        let started = |peer: &Peer<G>| peer.client.match_start().is_some();
        self.run_until(ENTRY_LIMIT, |lab| lab.peers.iter().all(started));
    }

    /// Adds a client, which connects in the next step. Returns its place in `peers`.
    pub fn add(&mut self, mut request: Request<G>) -> usize {
        let index = self.peers.len();
        let seed = self.seed.wrapping_mul(100).wrapping_add(index as u64);
        (request.join.name, request.tick_events) = (Name::new(&format!("Peer {index}")), true);
        let (client, pilot) = (Client::new(request, seed), (self.pilots)(seed));
        self.peers.push(Peer::new(client, self.server.port(), pilot, self.now));
        index
    }

    /// Lets 2 ms pass.
    pub fn step(&mut self) {
        self.now += STEP;
        if self.server_up {
            self.server.advance(self.now);
        }
        for peer in &mut self.peers {
            peer.step(&mut self.server, self.server_up, STEP, self.now);
        }
    }

    /// Lets this much time pass.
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
        mut done: impl FnMut(&mut Self) -> bool,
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
    pub fn run_to_the_true_result(&mut self, peer: usize) -> MatchOver<G> {
        let limit = G::LONGEST_MATCH + Duration::from_secs(30);
        self.run_until(limit, |lab| matches!(lab.peers[peer].client.stage(), Stage::Over(_)));
        self.run(Duration::from_secs(1));
        let Stage::Over(result) = self.peers[peer].client.stage() else { unreachable!() };
        let mut truth = self.simulation(peer);
        truth.run(self.log(), self.log().end());
        let Summary { score, over, .. } = truth.summary();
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

    /// Closes every socket, and lets none open until `server_up` is set again.
    pub fn stop_server(&mut self) {
        self.server_up = false;
        self.peers
            .iter_mut()
            .for_each(|peer| peer.held_in.push(Incoming::Closed("The server stopped.".into())));
    }

    /// The room's log. Fails the test if no match has started.
    #[track_caller]
    pub fn log(&self) -> &Log<G> {
        self.server.room().log().expect("a match has started")
    }

    /// Every event in the room's log, with its tick.
    pub fn events(&self) -> Vec<(Tick, Event<G>)> {
        self.log().chunk(Tick(0), self.log().end()).events
    }

    /// The ticks at which a player gained (true) or lost (false) control of `seat`.
    pub fn control(&self, seat: Seat) -> Vec<(Tick, bool)> {
        let change = |(tick, event)| match event {
            Event::SeatTaken(other) if other == seat => Some((tick, true)),
            Event::SeatAbsent(other, _) | Event::SeatFreed(other) if other == seat => {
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
    pub fn presses(&self, seat: Seat) -> Vec<(Tick, G::Input)> {
        let inputs =
            Tick(0).until(self.log().end()).map(|tick| (tick, self.log().input(seat, tick)));
        inputs.filter(|&(_, input)| G::has_press(input)).collect()
    }

    /// These peers have kept up, and their hashes equal a straight simulation of the room's log.
    #[track_caller]
    pub fn assert_agree(&self, peers: impl IntoIterator<Item = usize>) {
        let peers: Vec<_> = peers.into_iter().collect();
        let (mut simulation, mut truth) = (self.simulation(peers[0]), Vec::new());
        while simulation.tick() + REPORT_INTERVAL <= self.log().end() {
            simulation.run(self.log(), simulation.tick() + REPORT_INTERVAL);
            truth.push((simulation.tick(), simulation.game.hash()));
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
        assert_eq!(self.server.divergences(), 0, "{}", self.describe());
        peers.into_iter().for_each(|peer| assert_eq!(self.peers[peer].undone, [], "peer {peer}"));
    }

    /// Where everyone stands, for the message of a failed test.
    pub fn describe(&self) -> String {
        let peer = |(index, peer): (usize, &Peer<G>)| {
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
            .server
            .room()
            .log()
            .map(|log| format!("log ends at {}; {:?}", log.end(), self.events()));
        let peers: String = self.peers.iter().enumerate().map(peer).collect();
        format!("seed {} at {:?}; {}{peers}", self.seed, self.now, log.unwrap_or_default())
    }

    /// This peer's match, at tick 0.
    fn simulation(&self, peer: usize) -> Simulation<G> {
        let start = self.peers[peer].client.match_start().expect("the peer is in a match");
        Simulation::new(G::new(&start.settings, start.seed))
    }
}

fn random_pilot<G: Game>(seed: u64) -> Pilot<G> {
    let (mut inputs, mut seen) = (RandomInputs::<G>::new(seed), None);
    Box::new(move |client| {
        let newest = client.newest().map(|moment| moment.tick);
        if std::mem::replace(&mut seen, newest) != newest {
            client.input(inputs.for_tick());
        }
    })
}
