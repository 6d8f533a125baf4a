//! A room, fed any messages from any members at any times. It must not panic, spin, write to a
//! connection that is closed, send what a client cannot read, or outlive its members.

#![no_main]

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use kickback_protocol::*;
use kickback_relay::{ConnId, Output, Room, RoomConfig};
use serde::Deserialize;

/// Read with postcard, so that the fuzzer's bytes become messages as the compact codec's do.
#[derive(Deserialize)]
enum Act {
    Join(MatchmakingRequest),
    Play(Mode, bool),
    ComeBack(Option<u32>),
    Disconnect,
    Wait(u8),
    Drain,
    Command(Command),
    Ping(Ping),
    Fetch(FetchLog),
    Input(PlayerInput),
    Hash(StateHash),
    /// A report that counts: for a hashed tick, in the current round.
    Vote(u8, u8, bool),
    Inputs(OwnInputs),
    Report(EpochReport),
    Forward(Forward),
}

struct Harness {
    room: Room,
    now: Duration,
    open: BTreeSet<u64>,
    arrivals: u64,
    /// What the room last announced, which a fuzzer could not guess.
    token: Option<Token>,
    epoch: u32,
    round: u32,
}

impl Harness {
    fn act(&mut self, who: u8, act: Act) {
        let member = self.open.iter().nth(usize::from(who) % self.open.len().max(1));
        let (conn, now) = (ConnId(member.copied().unwrap_or(0)), self.now);
        let (epoch, round) = (self.epoch, self.round);
        let game = MatchmakingRequest { fingerprint: Some(Hex64(0)), ..Default::default() };
        let message: ClientMessage = match act {
            Act::Join(request) => return self.join(request),
            Act::Play(mode, strict) => {
                let options = RoomOptions { mode, strict, ..Default::default() };
                return self.join(MatchmakingRequest { options, ..game });
            }
            Act::ComeBack(offset) => {
                let epoch = offset.map(|offset| offset ^ epoch);
                return self.join(MatchmakingRequest { token: self.token, epoch, ..game });
            }
            Act::Disconnect => return self.disconnect(conn),
            Act::Wait(root) => return self.wait(Duration::from_millis(u64::from(root).pow(2) / 4)),
            Act::Drain => return self.room.drain(),
            Act::Command(command) => command.into(),
            Act::Ping(ping) => ping.into(),
            Act::Fetch(fetch) => fetch.into(),
            Act::Input(input) => input.into(),
            Act::Hash(hash) => hash.into(),
            Act::Vote(number, hash, over) => {
                let state = Summary { hash: Hex64(hash.into()), over, ..Summary::default() };
                StateHash { tick: Tick(u32::from(number) * HASH_INTERVAL), round, state }.into()
            }
            Act::Inputs(batch) => OwnInputs { epoch: batch.epoch ^ epoch, ..batch }.into(),
            Act::Report(report) => EpochReport { epoch: report.epoch ^ epoch, ..report }.into(),
            Act::Forward(forward) => forward.into(),
        };
        self.room.receive(conn, message, now);
    }

    fn join(&mut self, request: MatchmakingRequest) {
        self.arrivals += 1;
        self.open.insert(self.arrivals);
        self.room.join(ConnId(self.arrivals), Codec::Compact, request, self.now);
    }

    fn disconnect(&mut self, conn: ConnId) {
        self.open.remove(&conn.0);
        self.room.disconnect(conn, self.now);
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
        while let Some(output) = self.room.poll() {
            match output {
                Output::Close(conn, _) => assert!(self.open.remove(&conn.0)),
                Output::Send(conn, bytes) => {
                    assert!(self.open.contains(&conn.0));
                    match ServerMessage::decode(&bytes, Codec::Compact).unwrap() {
                        ServerMessage::GameStart(start) => {
                            (self.token, self.round) = (start.token.or(self.token), start.round);
                        }
                        ServerMessage::EpochStart(start) => self.epoch = start.epoch,
                        ServerMessage::Desync(desync) => self.round = desync.round,
                        ServerMessage::LogChunk(chunk) => assert!(chunk.steps().is_some()),
                        _ => {}
                    }
                }
                Output::Divergence | Output::FrameClosed { .. } => {}
            }
        }
        let census = self.room.census();
        assert_eq!(census.players + census.spectators, self.open.len());
        assert!(self.room.log().is_none_or(|log| log.end() <= MAX_TICK));
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let seat_kept = Duration::from_secs(2);
    let config = Arc::new(RoomConfig { seat_kept, max_spectators: 2, ..RoomConfig::default() });
    let mut harness = Harness {
        room: Room::new(RoomCode::generate(0), config, [0; 32]),
        now: Duration::ZERO,
        open: BTreeSet::new(),
        arrivals: 0,
        token: None,
        epoch: 0,
        round: 0,
    };
    let mut rest = data;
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
    assert!(harness.room.is_finished());
});
