//! A room, fed any messages from any members at any times, with a referee whose jobs take any time.
//! It must not panic, spin, write to a connection that is closed, send what a client cannot read,
//! find fault with players who all tell the truth, or outlive its members.

#![no_main]

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use kickback_protocol::*;
use kickback_relay::{ConnId, Job, Output, Room, RoomConfig};
use serde::{Deserialize, Serialize};

const TRUE_SCORE: [u8; 2] = [1, 0];

/// A game that only counts its ticks, so that the truth about each is known without a log.
#[derive(Clone, Serialize)]
struct Counter(u32);

impl Game for Counter {
    type Settings = ();
    type Input = u8;
    type Score = [u8; 2];
    type StandIn = ();
    const NAME: &str = "counter";
    const FINGERPRINT: Hex64 = Hex64(0);
    const SEATS: usize = 12;
    const TEAMS: &[&str] = &["a", "b"];
    const LONGEST_MATCH: Duration = Duration::from_secs(300);
    const STEPS_WHEN_OVER: bool = true;
    const RESTARTS: bool = true;

    fn new(_: &(), _: u64) -> Counter {
        Counter(0)
    }

    fn step(&mut self, _: &Step<Counter>) {
        self.0 += 1;
    }

    fn score(&self) -> [u8; 2] {
        TRUE_SCORE
    }

    fn is_over(&self) -> bool {
        self.0 >= 8 * HASH_INTERVAL
    }

    fn with_press(held: u8, press: u8) -> u8 {
        held & 0x0f | press & 0xf0
    }
}

/// Read with postcard, so that the fuzzer's bytes become messages as the compact codec's do.
#[derive(Deserialize)]
enum Act {
    Join(MatchmakingRequest<Counter>),
    Play(Mode, bool),
    /// With one of the tokens that the room has given out.
    ComeBack(u8, Option<u32>, Option<Reconnect>),
    Disconnect,
    Wait(u8),
    Drain,
    /// Runs the referee's oldest job for at most this many more hashed ticks, and hands it back.
    Simulate(u8),
    Command(Command<Counter>),
    Ping(Ping),
    Fetch(FetchLog),
    Input(PlayerInput<Counter>),
    Hash(StateHash<Counter>),
    /// A report that counts: for a hashed tick, in the member's round. It is true, or has this
    /// false hash and says whether the match is over.
    Claim(u8, Option<(u8, bool)>),
    Inputs(OwnInputs<Counter>),
    /// Neutral inputs for this many ticks, from the end of the log.
    KeepUp(u8),
    Report(EpochReport<Counter>),
    Witness(EpochReport<Counter>),
    Forward(Forward),
    /// Everyone plays to the next hashed tick and reports it, which a fuzzer would rarely get right.
    /// Each bit makes one member lie.
    PlayOn(u8),
}

struct Harness {
    room: Room<Counter>,
    now: Duration,
    /// The open connections, each with the round that it was last told.
    open: BTreeMap<u64, u32>,
    arrivals: u64,
    jobs: VecDeque<Job<Counter>>,
    /// What the room has announced, which a fuzzer could not guess.
    tokens: Vec<Token>,
    epoch: u32,
    /// Whether any member may have reported something untrue.
    lied: bool,
    /// That of the members who play.
    fingerprint: Hex64,
}

impl Harness {
    fn act(&mut self, who: u8, act: Act) {
        let member = self.open.iter().nth(usize::from(who) % self.open.len().max(1));
        let (&conn, &round) = member.unwrap_or((&0, &0));
        let (conn, epoch) = (ConnId(conn), self.epoch);
        let fingerprint = Some(self.fingerprint);
        let game = MatchmakingRequest { fingerprint, ..Default::default() };
        let message: ClientMessage<Counter> = match act {
            Act::Join(request) => return self.join(request),
            Act::Play(mode, strict) => {
                let options = RoomOptions { mode, strict, ..Default::default() };
                return self.join(MatchmakingRequest { options, ..game });
            }
            Act::ComeBack(age, offset, reconnect) => {
                let token = self.tokens.iter().nth_back(age.into()).copied();
                let epoch = offset.map(|offset| offset ^ epoch);
                return self.join(MatchmakingRequest { token, epoch, reconnect, ..game });
            }
            Act::Disconnect => return self.disconnect(conn),
            Act::Wait(root) => return self.wait(Duration::from_millis(u64::from(root).pow(2) / 4)),
            Act::Drain => return self.room.drain(),
            Act::Simulate(intervals) => return self.simulate(intervals),
            Act::PlayOn(liars) => return self.play_on(liars),
            Act::Command(command) => command.into(),
            Act::Ping(ping) => ping.into(),
            Act::Fetch(fetch) => fetch.into(),
            Act::Input(input) => input.into(),
            Act::Hash(hash) => {
                self.lied = true;
                hash.into()
            }
            Act::Claim(number, lie) => {
                let tick = u32::from(number) * HASH_INTERVAL;
                let mut state = Summary {
                    hash: Counter(tick).hash(),
                    score: TRUE_SCORE,
                    clock: 0,
                    over: Counter(tick).is_over(),
                };
                if let Some((hash, over)) = lie {
                    state = Summary { hash: Hex64(hash.into()), over, ..Summary::default() };
                    self.lied = true;
                }
                StateHash { tick: Tick(tick), round, state, log: None }.into()
            }
            Act::Inputs(batch) => OwnInputs { epoch: batch.epoch ^ epoch, ..batch }.into(),
            Act::KeepUp(ticks) => {
                let from = self.room.log().map_or(Tick(0), Log::end);
                let inputs = Span { from, runs: vec![Run(ticks.into(), 0)] };
                OwnInputs { epoch, inputs, missing: Vec::new() }.into()
            }
            Act::Report(report) => EpochReport { epoch: report.epoch ^ epoch, ..report }.into(),
            Act::Witness(report) => {
                InterimReport(EpochReport { epoch: report.epoch ^ epoch, ..report }).into()
            }
            Act::Forward(forward) => forward.into(),
        };
        self.room.receive(conn, message, self.now);
    }

    fn join(&mut self, request: MatchmakingRequest<Counter>) {
        self.arrivals += 1;
        self.open.insert(self.arrivals, 0);
        self.room.join(ConnId(self.arrivals), Codec::Compact, request, self.now);
    }

    fn disconnect(&mut self, conn: ConnId) {
        self.open.remove(&conn.0);
        self.room.disconnect(conn, self.now);
    }

    fn play_on(&mut self, liars: u8) {
        let members = 0..self.open.len().min(8) as u8;
        self.wait(Counter::TICK * HASH_INTERVAL);
        for who in members.clone() {
            self.check_output();
            self.act(who, Act::KeepUp(HASH_INTERVAL as u8));
        }
        let number = self.room.log().map_or(0, |log| log.end().0 / HASH_INTERVAL);
        for who in members {
            let lie = (liars >> who & 1 == 1).then_some((0, liars >> 7 == 1));
            self.check_output();
            self.act(who, Act::Claim(number as u8, lie));
        }
    }

    fn simulate(&mut self, intervals: u8) {
        let Some(mut job) = self.jobs.pop_front() else { return };
        let mut left = 0..intervals;
        job.run(|| left.next().is_some());
        self.room.return_job(job, self.now);
    }

    /// Jumps, as time does for a server that stalls.
    fn wait(&mut self, time: Duration) {
        self.now += time;
        for _ in 0..8 {
            if self.room.deadline().is_none_or(|deadline| deadline > self.now) {
                return;
            }
            self.room.advance(self.now);
        }
        panic!("the deadline stays in the past, so the server would spin");
    }

    fn check_output(&mut self) {
        self.jobs.extend(self.room.take_job());
        while let Some(output) = self.room.poll() {
            match output {
                Output::Close(conn, _) => assert!(self.open.remove(&conn.0).is_some()),
                Output::Send(conn, bytes) => {
                    self.read(conn, ServerMessage::decode(&bytes, Codec::Compact).unwrap());
                }
                Output::Divergence => assert!(self.lied, "the referee faults honest players"),
                Output::FrameClosed { .. } => {}
            }
        }
        let census = self.room.census();
        assert_eq!(census.players + census.spectators, self.open.len());
        assert!(self.room.log().is_none_or(|log| log.end() <= Counter::MAX_TICK));
    }

    fn read(&mut self, conn: ConnId, message: ServerMessage<Counter>) {
        let round = self.open.get_mut(&conn.0).expect("the connection is open");
        match message {
            ServerMessage::Welcome(welcome) => self.tokens.push(welcome.token),
            ServerMessage::GameStart(start) => {
                self.tokens.extend(start.token);
                *round = start.round;
            }
            ServerMessage::EpochStart(start) => self.epoch = start.epoch,
            ServerMessage::EpochResume(resume) => *round = resume.round,
            ServerMessage::Desync(desync) => *round = desync.round,
            ServerMessage::LogChunk(chunk) => assert!(chunk.steps().is_some()),
            ServerMessage::MatchOver(result) if result.verified && !self.lied => {
                assert_eq!(result.score, TRUE_SCORE);
            }
            _ => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(((is_quick, has_rules), mut rest)) = postcard::take_from_bytes::<(bool, bool)>(data)
    else {
        return;
    };
    let code = if is_quick { RoomCode::generate_quick(0) } else { RoomCode::generate(0) };
    let seat_kept = Duration::from_secs(2);
    let config = RoomConfig { seat_kept, max_spectators: 2, ..RoomConfig::of::<Counter>() };
    let mut harness = Harness {
        room: Room::new(code, Arc::new(config), [0; 32]),
        now: Duration::ZERO,
        open: BTreeMap::new(),
        arrivals: 0,
        jobs: VecDeque::new(),
        tokens: Vec::new(),
        epoch: 0,
        fingerprint: if has_rules { Counter::FINGERPRINT } else { Hex64(1) },
        lied: false,
    };
    while let Ok(((who, act), after)) = postcard::take_from_bytes(rest) {
        rest = after;
        harness.act(who, act);
        harness.wait(Duration::ZERO);
        harness.check_output();
    }
    while !harness.open.is_empty() {
        harness.act(0, Act::Disconnect);
        harness.check_output();
    }
    harness.wait(seat_kept);
    harness.check_output();
    while !harness.jobs.is_empty() {
        harness.simulate(u8::MAX);
        harness.check_output();
    }
    assert!(harness.room.is_finished());
});
