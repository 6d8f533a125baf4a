//! The log says what happened, and a client that is refused again and again cannot fill it.

use kickback_protocol::Mode;
use kickback_sim::Command;
use serde_json::Value;

use crate::{
    client::{Client, lobby, next, pair},
    process::Server,
    shutdown::signal,
};

#[test]
fn a_flood_of_refusals_is_counted_rather_than_written() {
    const REFUSALS: u64 = 2000;
    let mut server = Server::start("--log-format json --max-connections-per-address 1");
    let member = Client::join(server.address, "FULL", &lobby());
    for _ in 0..REFUSALS {
        assert_eq!(server.get("/healthz").status, 429);
    }
    drop(member);
    signal(&server, "INT");
    assert!(server.child.wait().unwrap().success());

    let lines: Vec<Value> = server.log().lines().map(|line| line.parse().unwrap()).collect();
    let with = |message: &'static str| lines.iter().filter(move |line| line["message"] == message);
    let written = with("refused").count() as u64;
    let left_out: u64 = with("lines left out").map(|line| line["count"].as_u64().unwrap()).sum();
    assert_eq!(written + left_out, REFUSALS);
    // A busy machine may stretch the flood over several periods, of which the last may be short.
    assert!(written <= 200 * (with("lines left out").count() as u64 + 1), "{written} lines");
    assert_eq!(with("stopped").count(), 1);
}

#[test]
fn a_match_that_everyone_leaves_is_logged_as_abandoned() {
    let server = Server::start("");
    let players = pair(server.address, "GONE", Mode::Lockstep);
    let spectate = kickback_sim::MatchmakingRequest { spectate: true, ..lobby() };
    let mut spectator = Client::join(server.address, "GONE", &spectate);
    for (mut player, _) in players {
        player.send(Command::Leave);
        player.round_trip();
    }
    assert!(next!(spectator, MatchOver).void.is_some());
    let log = server.log();
    assert!(log.contains("abandoned") && !log.contains("match over"), "{log}");
}
