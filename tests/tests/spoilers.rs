//! One person, with a client of their own making, cannot spoil a match for the others.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use kickback_protocol::HASH_INTERVAL;
use kickback_tests::{Bot, Host, JsonClient, Process, Server, Tag, program, wait_until};
use serde_json::{Value, json};

const ROOM: &str = "MATCH";

/// Returns a spectator who sees all of the match, which starts once two players have come.
fn open_room(server: &Server, mode: &str) -> JsonClient {
    let request = json!({ "spectate": true, "options": { "mode": mode }, "seed": 1 });
    JsonClient::join(server, ROOM, request)
}

fn honest_player(server: &Server) -> Bot {
    Bot::start(&Host::local(), &server.url, &format!("--room {ROOM}"))
}

/// The fingerprint of this build's rules, which anyone can read from a replay.
fn fingerprint() -> Value {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("any.kbreplay");
    let mut bot = Command::new(program("kickback-bot"));
    assert_eq!(
        Process::start(bot.args(["--seconds", "1", "--record"]).arg(&replay)).wait(),
        Some(0)
    );
    let mut tool = Command::new(program("kickback-replay"));
    let info = tool.args(["info", "--json"]).arg(&replay).output().unwrap();
    serde_json::from_slice::<Value>(&info.stdout).unwrap()["fingerprint"].take()
}

/// A player who reports, for every hashed tick, that the match is over and was won 9:0.
struct Liar {
    client: JsonClient,
    round: Value,
    next_tick: u32,
    lies: u32,
}

impl Liar {
    /// Late enough for both liars to be seated, so that they are a majority.
    const FIRST_TICK: u32 = 240;
    const SCORE: [u8; 2] = [0, 9];

    fn join(server: &Server, fingerprint: &Value) -> Liar {
        let mut client = JsonClient::join(server, ROOM, json!({ "fingerprint": fingerprint }));
        client.wait_until("the match", |seen| !seen.all(Tag::GAME_START).is_empty());
        let round = client.seen.all(Tag::GAME_START)[0]["round"].clone();
        Liar { client, round, next_tick: Liar::FIRST_TICK, lies: 0 }
    }

    fn lie(&mut self) {
        for (tag, body) in self.client.read() {
            if tag == Tag::DESYNC {
                self.round = body["round"].clone();
                self.next_tick = body["tick"].as_u64().unwrap() as u32;
            }
        }
        while self.next_tick <= self.client.seen.tick() {
            let state = json!({ "hash": "00000000000000aa", "score": Liar::SCORE, "clock": 0, "over": true });
            let report = json!({ "tick": self.next_tick, "round": self.round, "state": state });
            self.client.send(Tag::STATE_HASH, report);
            self.next_tick += HASH_INTERVAL;
            self.lies += 1;
        }
    }
}

#[test]
fn two_sockets_cannot_outvote_an_honest_player() {
    /// Long past the point at which a vote would have been decided.
    const LAST_TICK: u32 = 900;

    let fingerprint = fingerprint();
    let server = Server::start(&Host::local(), "");
    let mut spectator = open_room(&server, "lockstep");
    let mut honest = honest_player(&server);
    spectator.wait_until("the honest player", |seen| seen.players().len() == 1);
    let mut liars = [(); 2].map(|()| Liar::join(&server, &fingerprint));
    liars[1].client.send(Tag::COMMAND, json!({ "away": false }));

    spectator.wait_until("the match to go on, or to end", |seen| {
        liars.iter_mut().for_each(Liar::lie);
        seen.tick() >= LAST_TICK || !seen.all(Tag::MATCH_OVER).is_empty()
    });
    assert_eq!(spectator.seen.all(Tag::MATCH_OVER), [] as [&Value; 0]);
    assert!(liars.iter().all(|liar| liar.lies > 0));
    assert!(server.process.stderr().contains("DIVERGENCE"));

    spectator.wait_until("the honest player's word to count", |seen| {
        seen.agreed >= LAST_TICK && seen.ticks_in_control(0, LAST_TICK) > 0
    });
    let seen = &spectator.seen;
    assert!(seen.all(Tag::PLAYER_ELIMINATED).iter().all(|out| out["playerId"] != 0));
    assert!(seen.all(Tag::DESYNC).iter().all(|desync| desync["remedy"] != "restart"));
    assert!(!honest.0.has_ended());
}

/// A rollback player who makes two ticks a second, and asks for the seat whenever a bot has it.
struct SlowPeer {
    client: JsonClient,
    seat: Value,
    /// The epoch that it plays in, and its next tick there.
    playing: Option<(Value, u64)>,
    next_turn: Instant,
    turns: u32,
    epochs: u32,
}

impl SlowPeer {
    const TURN: Duration = Duration::from_millis(500);

    fn join(server: &Server) -> SlowPeer {
        let client = JsonClient::join(server, ROOM, json!({ "create": false }));
        let seat = client.seen.all(Tag::WELCOME)[0]["playerId"].clone();
        SlowPeer { client, seat, playing: None, next_turn: Instant::now(), turns: 0, epochs: 0 }
    }

    fn dawdle(&mut self) {
        for (tag, body) in self.client.read() {
            if tag == Tag::EPOCH_START && body["seats"].as_array().unwrap().contains(&self.seat) {
                let first = body["tick"].as_u64().unwrap() + body["delay"].as_u64().unwrap();
                self.playing = Some((body["epoch"].clone(), first));
                self.epochs += 1;
            } else if tag == Tag::EPOCH_STOP {
                self.playing = None;
                let report = json!({ "epoch": body["epoch"], "witnessed": [] });
                self.client.send(Tag::EPOCH_REPORT, report);
            }
        }
        if Instant::now() < self.next_turn {
            return;
        }
        self.next_turn = Instant::now() + SlowPeer::TURN;
        self.turns += 1;
        match &mut self.playing {
            Some((epoch, tick)) => {
                let inputs = json!({ "from": tick, "runs": [[1, {}]] });
                let upload = json!({ "epoch": epoch, "inputs": inputs, "missing": [] });
                self.client.send(Tag::OWN_INPUTS, upload);
                *tick += 1;
            }
            None => self.client.send(Tag::COMMAND, json!({ "away": false })),
        }
    }
}

#[test]
fn a_slow_rollback_peer_does_not_set_the_pace() {
    /// At full pace the others play these in 20 of the slow peer's turns; at its pace, in 600.
    const TICKS: u32 = 600;
    const MOST_TURNS: u32 = 60;

    let server = Server::start(&Host::local(), "");
    let mut spectator = open_room(&server, "rollback");
    let mut honest = [(); 2].map(|()| honest_player(&server));
    spectator.wait_until("some play", |seen| seen.tick() >= 60);

    let mut slow = SlowPeer::join(&server);
    let joined_at = spectator.seen.tick();
    wait_until("the others to play on", || {
        slow.dawdle();
        spectator.read();
        spectator.seen.agreed >= joined_at + TICKS || slow.turns > MOST_TURNS
    });
    let seen = &spectator.seen;
    assert!(slow.turns <= MOST_TURNS, "the others played only {} ticks", seen.tick() - joined_at);
    assert!(slow.epochs > 0, "the slow peer never had its seat, so this proves nothing");
    for bot in &mut honest {
        assert!(seen.ticks_in_control(bot.wait_for_seat(), joined_at) >= TICKS / 2);
    }
    assert_eq!(seen.all(Tag::DESYNC), [] as [&Value; 0]);
}
