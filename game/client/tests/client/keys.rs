//! Keys are shown by what is printed on them, and one that cannot be bound says why.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use kickback::settings::{Action, Settings};

use crate::driver::HeadlessGame;

fn on_the_keys_page() -> HeadlessGame {
    let mut game = HeadlessGame::new();
    game.click("Settings");
    game.click("Keys");
    game
}

#[test]
fn keys_are_shown_by_their_labels() {
    let mut game = on_the_keys_page();
    for (key, cap) in [
        (KeyCode::Semicolon, ";"),
        (KeyCode::ArrowUp, "Up arrow"),
        (KeyCode::ControlLeft, "Left Ctrl"),
        (KeyCode::Numpad7, "Num 7"),
        (KeyCode::PageUp, "Page Up"),
        (KeyCode::Digit1, "1"),
    ] {
        game.click("Jump");
        game.tap_key(key);
        assert!(game.texts().contains(&cap.into()), "no {cap} among {:?}", game.texts());
    }

    // The key of the semicolon, on a German keyboard.
    game.click("Jump");
    game.send(KeyboardInput {
        key_code: KeyCode::Semicolon,
        logical_key: Key::Character("ö".into()),
        state: ButtonState::Pressed,
        text: None,
        repeat: false,
        window: game.window,
    });
    game.settle();
    assert!(game.texts().contains(&"Ö".into()));
}

#[test]
fn a_key_that_is_taken_is_refused_with_a_reason_and_the_next_is_bound() {
    let mut game = on_the_keys_page();
    game.click("Jump");
    for (key, reason) in [(KeyCode::F4, "net graph"), (KeyCode::SuperLeft, "the system")] {
        game.tap_key(key);
        assert!(game.shows(reason));
        assert_eq!(game.get::<Settings>().keys.key(Action::Jump), KeyCode::Space);
    }
    game.assert_fits("refusal");
    game.tap_key(KeyCode::KeyJ);
    assert_eq!(game.get::<Settings>().keys.key(Action::Jump), KeyCode::KeyJ);
    assert!(!game.shows("Choose another key"));
}
