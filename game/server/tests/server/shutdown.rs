//! SIGTERM stops new rooms and lets matches finish, up to a deadline.

use std::process::Command;

use kickback_protocol::{Mode, Refusal, StateHash, Tick};
use kickback_sim::{MatchmakingRequest, Summary};

use crate::{
    client::{Client, lobby, next, pair},
    process::{Server, wait_until},
};

pub fn signal(server: &Server, name: &str) {
    let script = format!("kill -{name} {}", server.child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

fn assert_exits(mut server: Server) {
    wait_until("the server exits", || server.child.try_wait().unwrap().is_some());
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_running_match_is_played_to_its_end() {
    let server = Server::start("");
    let [(first, _), (second, start)] = pair(server.address, "GAME", Mode::Lockstep);
    let in_lobby = Client::join(server.address, "LOBBY", &lobby());
    let mut searching = Client::open(server.address, "/quick");
    searching.send(lobby());
    searching.round_trip();

    signal(&server, "TERM");
    assert_eq!([in_lobby, searching].map(|c| c.refused().reason), [Refusal::ShuttingDown; 2]);
    assert_eq!(server.get("/healthz").status, 503);
    assert_eq!(
        Client::try_join(server.address, "NEWS", &lobby()).err(),
        Some(Refusal::ShuttingDown)
    );
    drop(second);
    let back = MatchmakingRequest { token: start.token, ..lobby() };
    let mut second = Client::join(server.address, "GAME", &back);
    assert_eq!(next!(second, GameStart).player_id, start.player_id);

    let state = Summary { score: [2, 1], over: true, ..Summary::default() };
    let mut players = [first, second];
    // The room takes the players' word only if it has all of it, so they speak ahead of time.
    let tick = Tick(240);
    players
        .iter_mut()
        .for_each(|player| player.send(StateHash { tick, round: 0, state, log: None }));
    for mut player in players {
        assert_eq!(next!(player, MatchOver).score, [2, 1]);
        assert_eq!(player.refused().reason, Refusal::ShuttingDown);
    }
    assert_exits(server);
}

#[test]
fn the_deadline_a_second_signal_or_ctrl_c_ends_it_with_a_reason() {
    for (flags, signals) in
        [("--drain-seconds 0.3", &["TERM"][..]), ("", &["TERM", "TERM"]), ("", &["INT"])]
    {
        let server = Server::start(flags);
        let players = pair(server.address, "GAME", Mode::Lockstep);
        for name in signals {
            signal(&server, name);
            wait_until("the signal is seen", || server.log().contains("shutting down"));
        }
        assert_eq!(players.map(|(player, _)| player.refused().reason), [Refusal::ShuttingDown; 2]);
        assert_exits(server);
    }
}
