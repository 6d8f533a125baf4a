//! Games that meet on a real server.

use std::net::TcpListener;

use bevy::prelude::*;
use kickback::platform::Launch;
use kickback_protocol::Mode;
use kickback_sim::{Arena, Team};
use kickback_visit::Stage;

use crate::driver::{HeadlessGame, Home, launch, server};

/// Two windows of one user, in a match.
fn pair(launch: &Launch) -> [HeadlessGame; 2] {
    let home = Home::new();
    let mut games = [(); 2].map(|()| home.start(launch.clone()));
    games.iter_mut().for_each(|game| game.click("Start Matchmaking"));
    games.iter_mut().for_each(HeadlessGame::until_playing);
    games
}

#[test]
fn the_host_sets_the_room_up_and_removes_a_player() {
    let server = server();
    let mut host = Home::new().start(launch(&server, Some("den4"), "Hosta"));
    host.until_page("Lobby");
    let mut guest = Home::new().start(launch(&server, Some("DEN4"), "さくら"));
    guest.until_page("Lobby");
    host.until_text("□□□");
    host.settle();
    host.click("Mode");
    host.click("Arena");
    guest.click("Join Blue");
    guest.click("Name");
    guest.write("Жанна");
    guest.until("new options, team and name", |guest| {
        let (lobby, seat) =
            (guest.session().lobby.as_ref().unwrap(), guest.session().seat.unwrap());
        (lobby.options.mode, lobby.options.settings.arena, Team::of(seat))
            == (Mode::Rollback, Arena::Table, Team::Blue)
            && lobby.player(seat).is_some_and(|me| me.name.as_str() == "Жанна")
    });
    guest.settle();
    guest.click("Ready");
    host.until_text("✓ ready");
    host.settle();
    host.click(&format!("Remove {}", guest.session().seat.unwrap()));
    guest.until_text("The host removed you");
}

#[test]
fn a_host_who_is_alone_can_start_against_a_bot() {
    let server = server();
    let mut host = Home::new().start(launch(&server, Some("solo"), "Hosta"));
    host.until_text("Play a bot");
    host.tap_key(KeyCode::Enter);
    host.until_playing();
    assert_eq!(host.session().lobby.as_ref().unwrap().options.bots, 1);
}

#[test]
fn a_restarted_game_gets_its_seat_back_and_a_third_window_takes_nobodys() {
    let server = server();
    let launch = launch(&server, None, "Twin");
    let [mut stayer, killed] = pair(&launch);
    let (home, seat) = (killed.home.clone(), killed.session().seat);
    assert_eq!(home.start(launch.clone()).page(), Some("Kickback"));

    drop(killed);
    stayer.until_text("lost the connection");
    let mut back = home.start(launch.clone());
    back.until_playing();
    assert_eq!(back.session().seat, seat);
    stayer.until("return", |stayer| !stayer.shows("a bot stands in"));

    back.tap_key(KeyCode::Escape);
    back.leave("Leave the match");
    drop(back);
    assert_eq!(home.start(launch).page(), Some("Kickback"));
}

#[test]
fn a_restart_that_finds_its_room_gone_says_so_once_and_opens_the_menu() {
    let first = server();
    let (address, launch) =
        (first.url().socket_addrs(|| None).unwrap()[0], launch(&first, None, "Twin"));
    let [killed, _other] = pair(&launch);
    let home = killed.home.clone();
    drop((killed, first));
    let _second = kickback_server::embed(address).unwrap();
    let mut back = home.start(launch.clone());
    back.until_text("has ended");
    back.until_page("Kickback");
    drop(back);
    assert_eq!(home.start(launch).page(), Some("Kickback"));
}

#[test]
fn retry_works_after_the_server_hung_up_in_the_handshake_and_after_it_was_not_there() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = Some(address.to_string().parse().unwrap());
    let mut game = Home::new().start(Launch { server, ..default() });
    game.click("Create a room");
    listener.set_nonblocking(true).unwrap();
    game.until("knock", |_| listener.accept().is_ok());
    drop(listener);
    game.until_page("That did not work");
    game.click("Retry");
    game.until_page("That did not work");
    assert!(game.shows(&address.to_string()), "{:?}", game.texts());

    let _server = kickback_server::embed(address).unwrap();
    game.click("Retry");
    game.until_page("Lobby");
}

#[test]
fn retry_brings_players_together_again_after_the_server_stopped_in_their_match() {
    let first = server();
    let address = first.url().socket_addrs(|| None).unwrap()[0];
    let mut games = pair(&launch(&first, None, "Twin"));
    drop(first);
    let _second = kickback_server::embed(address).unwrap();
    for game in &mut games {
        game.until("failure", |game| matches!(game.session().stage, Stage::Failed(_)));
        game.settle();
    }
    for game in &mut games {
        game.click("Retry");
        game.until_page("Lobby");
    }
    for game in &mut games {
        game.until_text("Twin #2");
        game.settle();
        game.click("Ready");
    }
    games.iter_mut().for_each(HeadlessGame::until_playing);
}

#[test]
fn whoever_is_alone_in_a_quick_matchs_room_can_play_a_bot() {
    let first = server();
    let address = first.url().socket_addrs(|| None).unwrap()[0];
    let [mut game, _] = pair(&launch(&first, None, "Twin"));
    drop(first);
    let _second = kickback_server::embed(address).unwrap();
    game.until_page("That did not work");
    game.click("Retry");
    game.until_text("Play a bot");
    game.tap_key(KeyCode::Enter);
    game.until_playing();
}
