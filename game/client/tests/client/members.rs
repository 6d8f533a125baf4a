//! Staying oneself in a room: across restarts, after a removal, and as a spectator.

use bevy::prelude::*;
use kickback::{platform::Launch, theme::Ui};
use kickback_server::Embedded;
use kickback_sim::{Arena, Command, RoomOptions};

use crate::driver::{HeadlessGame, Home, launch, server};

const NOBODY_HERE: &str = "the link may be cut off";

fn enter(server: &Embedded, name: &str) -> HeadlessGame {
    let mut game = Home::new().start(launch(server, Some("NOOK"), name));
    game.until_page("Lobby");
    game
}

fn players(game: &HeadlessGame) -> Vec<&str> {
    let players = game.session().lobby.iter().flat_map(|lobby| &lobby.players);
    players.map(|player| player.name.as_str()).collect()
}

#[test]
fn an_invite_to_an_empty_room_says_so_until_someone_comes() {
    let server = server();
    let mut first = enter(&server, "Ann");
    assert!(first.shows(NOBODY_HERE));
    let mut second = enter(&server, "Bo");
    assert!(!second.shows(NOBODY_HERE));
    first.until("company", |first| !first.shows(NOBODY_HERE));

    let mut creator = Home::new().start(launch(&server, None, "Cy"));
    creator.click("Create a room");
    creator.until_page("Lobby");
    assert!(!creator.shows(NOBODY_HERE));
}

#[test]
fn a_host_who_crashes_in_the_lobby_comes_back_as_host_and_one_who_quits_hands_it_on() {
    let server = server();
    let (host, mut guest) = (enter(&server, "Ann"), enter(&server, "Bo"));
    let home = host.home.clone();
    drop(host);
    guest.until_text("Ann lost their connection");
    let mut host = home.start(launch(&server, None, "Ann"));
    host.until_page("Lobby");
    guest.until_text("Ann is back");
    assert!(host.session().is_host());
    assert_eq!(players(&guest), ["Ann", "Bo"]);

    host.close();
    guest.until_text("You are the host now");
    assert!(guest.shows("Ann left"), "{:?}", guest.texts());
    assert_eq!(home.start(launch(&server, None, "Ann")).page(), Some("Kickback"));
}

#[test]
fn a_removed_player_stays_out_until_the_host_lets_them_back() {
    const REMOVED: &str = "The host removed you";
    let server = server();
    let (mut host, mut guest) = (enter(&server, "Ann"), enter(&server, "Bo"));
    host.until("guest", |host| players(host).len() == 2);
    host.settle();
    host.click(&format!("Remove {}", guest.session().seat.unwrap()));
    guest.until_page("That did not work");

    guest.click("Retry");
    guest.until_page("That did not work");
    assert!(guest.shows(REMOVED));
    guest.click("Back to the menu");
    guest.click("Join a room");
    guest.write("nook");
    guest.click("Watch");
    guest.until_text(REMOVED);
    let mut guest = guest.close().start(launch(&server, Some("NOOK"), "Bo"));
    guest.until_text(REMOVED);
    let _same_address = enter(&server, "Cy");

    host.until_text("1 removed");
    host.settle();
    host.click("Guests");
    host.click(&format!("Let back in guest {}", host.session().guests.removed[0].id.0));
    host.until("readmission", |host| host.session().guests.removed.is_empty());
    guest.settle();
    guest.click("Retry");
    guest.until_page("Lobby");
}

#[test]
fn a_spectator_takes_a_seat_and_the_host_removes_another() {
    let server = server();
    let mut host = enter(&server, "Ann");
    let [mut keen, mut rude] = ["Keen", "Rude"].map(|name| {
        let launch = Launch { watch: true, ..launch(&server, Some("NOOK"), name) };
        let mut game = Home::new().start(launch);
        game.until_page("Lobby");
        game
    });
    keen.click("Take a seat");
    host.until("second player", |host| players(host) == ["Ann", "Keen"]);
    host.until("one spectator", |host| host.session().guests.watching.len() == 1);
    host.settle();
    host.click("Guests");
    host.assert_fits("guests");
    host.click(&format!("Remove guest {}", host.session().guests.watching[0].id.0));
    rude.until_text("The host removed you");
}

#[test]
fn the_lobby_warns_of_an_empty_team_and_shows_a_bot_where_it_will_play() {
    let server = server();
    let (mut host, mut guest) = (enter(&server, "Ann"), enter(&server, "Bo"));
    assert!(!guest.shows("has nobody"));
    guest.click("Join Blue");
    host.until_text("Orange has nobody");
    host.session().command(Command::Configure(RoomOptions { bots: 1, ..default() }));
    host.until_text("1 bot");
    assert!(!host.shows("has nobody") && !host.shows("Nobody yet"), "{:?}", host.texts());
}

#[test]
fn quick_match_gives_nobody_a_hosts_controls_and_says_whose_arena_it_is() {
    let server = server();
    let mut games = ["Ann", "Bo"].map(|name| Home::new().start(launch(&server, None, name)));
    games[1].click("Arena");
    games.iter_mut().for_each(|game| game.click("Start Matchmaking"));
    for (game, chosen) in games.iter_mut().zip([Arena::Pitch, Arena::Table]) {
        game.until_playing();
        let played = game.session().game.as_ref().unwrap().settings.arena;
        assert_eq!(game.toasts().contains(&format!("chose the {played} arena")), played != chosen);
        game.tap_key(KeyCode::Escape);
        assert!(game.shows("Blue") && game.shows("Orange"), "{:?}", game.texts());
        assert!(!game.get::<Ui>().spots().iter().any(|spot| spot.id.starts_with("Remove")));
    }
}
