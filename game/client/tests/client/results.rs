//! The result screen.

use bevy::prelude::*;
use kickback::session::Session;
use kickback_server::Embedded;
use kickback_sim::{Arena, BotLevel, Command, MatchOptions, RoomOptions, Team};
use kickback_visit::Stage;

use crate::driver::{HeadlessGame, Home, launch, server};

/// A player who does nothing, on the result screen of a one-second match against bots.
fn lose_to_bots(server: &Embedded) -> HeadlessGame {
    let mut game = Home::new().start(launch(server, Some("NOOK"), "Ann"));
    game.until_page("Lobby");
    let (arena, bot_level) = (Arena::Table, BotLevel::Hard);
    let options = RoomOptions {
        settings: MatchOptions { arena, bot_level, seconds: 1 },
        bots: 5,
        ..default()
    };
    game.session().command(Command::Configure(options));
    game.session().command(Command::Ready(true));
    game.until_page("Result");
    game.until_text("Goals again");
    game
}

/// The time and the scorer of each goal in the list.
fn goal_lines(game: &mut HeadlessGame) -> Vec<String> {
    let is_time = |text: &str| text.len() == "0:00".len() && text.contains(':');
    let texts = game.visible_texts();
    let goals = texts.array_windows().filter(|[time, _]| is_time(time));
    goals.map(|line| line.join(" ")).collect()
}

#[test]
fn every_goal_is_listed_and_keeps_its_scorer_when_seats_change_hands() {
    let server = server();
    let mut game = lose_to_bots(&server);
    let Stage::Over(over) = game.session().stage.clone() else { panic!("no result") };
    let before = goal_lines(&mut game);
    assert_eq!(before.len(), usize::from(over.score[0] + over.score[1]), "{:?}", game.texts());

    // Between them they take every seat that a bot had.
    let _newcomers = ["B", "C", "D", "E", "F"].map(|name| {
        let mut newcomer = Home::new().start(launch(&server, Some("NOOK"), name));
        newcomer.until_page("Lobby");
        newcomer
    });
    game.session().command(Command::Team(Team::Orange.name().into()));
    game.until("new seats", |game| Team::of(game.session().seat.unwrap()) == Team::Orange);
    game.settle();
    assert_eq!(goal_lines(&mut game), before);
}

#[test]
fn a_server_that_stops_under_the_result_is_told_and_retry_opens_the_room_again() {
    let first = server();
    let address = first.url().socket_addrs(|| None).unwrap()[0];
    let mut game = lose_to_bots(&first);
    drop(first);
    game.until_text("Retry");
    let told = game.session().failure.as_ref().unwrap().to_string();
    assert!(game.page() == Some("Result") && game.shows(&told) && !game.shows("Rematch"));
    game.assert_fits("lost result");

    let _second = kickback_server::embed(address).unwrap();
    game.click("Retry");
    game.until_page("Lobby");
    assert_eq!(game.session().lobby.as_ref().unwrap().options.bots, 5);
}

#[test]
fn practice_without_bots_has_a_rematch() {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions {
        settings: MatchOptions { arena: Arena::Table, seconds: 1, ..default() },
        bots: 3,
        ..default()
    });
    game.until_page("Result");
    let first = game.session().game.as_ref().unwrap().match_id;
    game.session().command(Command::Configure(RoomOptions { bots: 0, ..default() }));
    let bots = |session: &Session| session.lobby.as_ref().unwrap().options.bots;
    game.until("no bots", |game| bots(game.session()) == 0);
    game.settle();
    assert!(game.shows("Rematch"));
    game.click("Rematch");
    game.until_playing();
    assert_ne!(game.session().game.as_ref().unwrap().match_id, first);
    assert_eq!(bots(game.session()), 0);
}
