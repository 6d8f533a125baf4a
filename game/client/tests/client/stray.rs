//! A press does only what the player can see that it will, and no one press gives up a seat.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use kickback::{controls::Hands, place::Overlay, session::Session, theme::Ui, toasts::Toasts};
use kickback_sim::RoomOptions;

use crate::driver::{HeadlessGame, Home, launch, server};

/// In a match's menu, with frames of 10 ms however slow this machine is.
fn in_the_menu() -> HeadlessGame {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions::default());
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    game.tap_key(KeyCode::Escape);
    game
}

#[test]
fn the_second_half_of_a_double_click_misses_what_the_first_brought_up() {
    let mut game = in_the_menu();
    let leave = game.spot("Leave the match");
    game.click("Controls");
    // The page changes under a pointer that has just pressed, wherever its Back may be.
    game.click_at(leave.center());
    game.app.insert_resource(Overlay::Menu);
    game.settle();
    game.click_again();
    assert_eq!((game.shows("Leave the match?"), game.page()), (false, Some("Menu")));

    (0..50).for_each(|_| game.app.update());
    game.click_again();
    assert!(game.shows("Leave the match?"));
}

#[test]
fn a_double_click_or_tap_on_back_or_on_leave_stays_in_the_match() {
    let mut game = in_the_menu();
    game.click("Controls");
    let back = game.spot("Back").center();
    game.tap_at(back);
    game.tap_at(back);
    assert_eq!((game.shows("Leave the match?"), game.page()), (false, Some("Menu")));
    game.click("Leave the match");
    game.click_again();
    assert!(game.shows("Leave the match?"));
    assert_eq!(*game.get::<Hands>(), Hands::Playing);
}

#[test]
fn escape_in_a_lobby_asks_and_neither_escape_nor_enter_says_yes() {
    let server = server();
    let mut game = Home::new().start(launch(&server, Some("STAY"), "Ann"));
    game.until_page("Lobby");
    for key in [KeyCode::Escape, KeyCode::Enter] {
        game.tap_key(KeyCode::Escape);
        assert!(game.shows("Leave the room?"));
        assert!(game.get::<Ui>().is_covered(game.get::<Ui>().spots().first().unwrap()));
        game.tap_key(key);
        assert_eq!((game.shows("Leave the room?"), game.page()), (false, Some("Lobby")));
    }
    for key in [KeyCode::Escape, KeyCode::Tab, KeyCode::Enter] {
        game.tap_key(key);
    }
    game.until_page("Kickback");
    assert!(!game.app.world().contains_resource::<Session>());
}

#[test]
fn a_card_takes_the_press_from_a_slider_behind_it() {
    let mut game = in_the_menu();
    game.click("Net graph");
    let slider = game.spot("Add lag");
    let knob = vec2(slider.max.x - 2.0, slider.center().y);
    game.click("Settings");
    game.click("Keys");
    game.click_at(knob);
    assert_eq!(game.session().net.rtt_ms, 0);
    game.app.insert_resource(Overlay::Menu);
    game.settle();
    game.click_at(knob);
    assert!(game.session().net.rtt_ms >= 390);
}

#[test]
fn a_toast_takes_the_tap_from_a_button_behind_it_and_goes() {
    let mut game = HeadlessGame::new();
    game.resize(vec2(667.0, 375.0));
    let long = "A message that is long enough to hide a button. ".repeat(8);
    game.app.world_mut().resource_mut::<Toasts>().trouble(&long);
    game.settle();
    let hidden =
        game.spot("Practice against bots").intersect(game.spot(&format!("Dismiss {long}")));
    assert!(!hidden.is_empty());
    game.tap_at(hidden.center());
    assert_eq!((game.page(), game.toasts().as_str()), (Some("Kickback"), ""));
}
