//! Quick match over real sockets, beside someone who takes every match and never comes.

use std::{
    net::Ipv4Addr,
    thread,
    time::{Duration, Instant},
};

use kickback_netcode::ServerUrl;
use kickback_protocol::{Codec, Message};
use kickback_sim::{Arena, ClientMessage, MatchmakingRequest};
use kickback_visit::{News, Request, Visit};
use tokio_tungstenite::tungstenite;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn two_who_are_stood_up_meet_and_the_one_whose_arena_lost_is_told() {
    let embedded = kickback_server::embed((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let server: ServerUrl = embedded.url().as_str().parse().unwrap();
    let quick = format!("ws://{}/quick", embedded.url().authority());
    let (queued, is_queued) = std::sync::mpsc::channel();
    let cheat = thread::spawn(move || {
        let mut taken = 0;
        while let Ok((mut socket, _)) = tungstenite::connect(&quick) {
            let request = ClientMessage::from(MatchmakingRequest::default());
            _ = socket.send(request.encode(Codec::Json).into());
            _ = queued.send(());
            // MatchFound has the tag 7. Anything else is the server stopping.
            match socket.read() {
                Ok(message) if message.clone().into_data().get(4) == Some(&7) => taken += 1,
                Ok(message) if message.is_ping() => {}
                _ => break,
            }
        }
        taken
    });

    let players = [Arena::Table, Arena::Pitch].map(|arena| {
        is_queued.recv_timeout(PATIENCE).unwrap();
        let mut request = Request::default();
        request.join.options.settings.arena = arena;
        (arena, Visit::open(server.clone(), request))
    });
    let started = Instant::now();
    let game = |player: &(Arena, Visit)| player.1.with(|client| client.match_start().cloned());
    while players.iter().any(|player| game(player).is_none()) {
        assert!(started.elapsed() < PATIENCE, "they never met");
        thread::sleep(Duration::from_millis(20));
    }
    let [first, second] = players.each_ref().map(|player| game(player).unwrap());
    assert_eq!(first.match_id, second.match_id);
    for (chosen, player) in &players {
        let told = player.take_news();
        assert_eq!(
            told.contains(&News::RivalsArena(first.settings.arena)),
            *chosen != first.settings.arena
        );
    }
    drop(embedded);
    assert!(cheat.join().unwrap() > 0);
}
