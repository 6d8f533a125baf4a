//! A text field is edited as any other is.

use bevy::{
    input::ButtonState::{Pressed, Released},
    prelude::*,
    text::{EditableText, TextLayoutInfo},
};
use kickback::{session::Choices, theme::Ui};
use kickback_sim::RoomOptions;

use crate::driver::{HeadlessGame, Home, launch, server};

/// At the menu, with the caret after `name`.
fn naming(name: &str) -> HeadlessGame {
    let mut game = HeadlessGame::new();
    game.click("Name");
    game.write(name);
    game
}

fn name(game: &HeadlessGame) -> &str {
    game.get::<Choices>().name.as_str()
}

/// All within one frame.
fn chord(game: &mut HeadlessGame, modifier: KeyCode, key: KeyCode) {
    game.key(modifier, Pressed);
    game.key(key, Pressed);
    game.key(key, Released);
    game.key(modifier, Released);
}

#[test]
fn end_and_backspace_take_one_letter_of_the_stored_name() {
    let mut game = naming("Zesty Otter");
    game.click("Settings");
    game.click("Name");
    game.tap_key(KeyCode::End);
    game.tap_key(KeyCode::Backspace);
    assert_eq!(name(&game), "Zesty Otte");
}

#[test]
fn the_arrows_move_the_caret_and_shift_selects() {
    let mut game = naming("Ada");
    game.tap_key(KeyCode::ArrowLeft);
    game.write("ll");
    assert_eq!((name(&game), game.get::<Ui>().focus()), ("Adlla", Some("Name")));
    game.tap_key(KeyCode::Home);
    game.tap_key(KeyCode::Delete);
    chord(&mut game, KeyCode::ShiftLeft, KeyCode::ArrowRight);
    game.write("Ste");
    assert_eq!(name(&game), "Stella");
    chord(&mut game, KeyCode::ControlLeft, KeyCode::KeyA);
    game.write("Bo");
    assert_eq!(name(&game), "Bo");
}

#[test]
fn the_mouse_places_the_caret_and_selects() {
    let mut game = naming("one two");
    let field = game.spot("Name");
    let start = vec2(field.min.x + 15.0, field.center().y);
    game.click_at(start);
    game.write("a ");
    assert_eq!(name(&game), "a one two");

    game.click_at(start + Vec2::X * 35.0);
    game.click_again();
    game.write("b");
    assert_eq!(name(&game), "a b two");

    game.send(CursorMoved { window: game.window, position: field.max - 5.0, delta: None });
    game.mouse(Pressed);
    game.send(CursorMoved { window: game.window, position: start, delta: None });
    game.mouse(Released);
    game.write("all");
    assert_eq!(name(&game), "all");
}

#[test]
fn an_input_method_shows_what_it_composes_and_only_its_commit_counts() {
    let mut game = naming("Ada ");
    assert!(game.app.world().get::<Window>(game.window).unwrap().ime_enabled);
    game.send(Ime::Preedit { window: game.window, value: "sakura".into(), cursor: Some((6, 6)) });
    game.settle();
    let world = game.app.world_mut();
    let editor = world.query::<&EditableText>().single(world).unwrap();
    assert_eq!(editor.editor.raw_text(), "Ada sakura");
    assert_eq!(name(&game), "Ada");
    game.write("さくら");
    assert_eq!(name(&game), "Ada さくら");
    // The font lacks them, so each is a box, and none is blank.
    let world = game.app.world_mut();
    let mut layouts = world.query_filtered::<&TextLayoutInfo, With<EditableText>>();
    let glyphs = &layouts.single(world).unwrap().glyphs;
    assert_eq!(glyphs.iter().filter(|glyph| !glyph.atlas_info.rect.is_empty()).count(), 6);
    game.tap_key(KeyCode::Backspace);
    assert_eq!(name(&game), "Ada さく");
}

#[test]
fn too_long_a_text_is_cut_to_what_fits() {
    let mut game = naming("end");
    game.tap_key(KeyCode::Home);
    game.write(&"ж\n".repeat(30));
    assert_eq!(name(&game), format!("{}end", "ж".repeat(21)));
}

#[test]
fn a_name_typed_in_a_match_outlives_its_page() {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions::default());
    game.tap_key(KeyCode::Escape);
    game.click("Settings");
    game.click("Name");
    game.write("Zoë");
    game.session().connection.with(|client| client.leave());
    game.until("closed page", |game| game.page() != Some("Settings"));
    assert_eq!(name(&game), "Zoë");
}

#[test]
fn a_gamepad_types_a_room_code() {
    use GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, South};
    let server = server();
    let mut host = Home::new().start(launch(&server, Some("ABBK"), "Host"));
    host.until_page("Lobby");
    let mut game = Home::new().start(launch(&server, None, "Guest"));
    game.click("Join a room");
    game.tap_pad(DPadUp);
    for key in ["A", "B", "B", "C", "Erase", "K", "Join"] {
        for step in 0.. {
            let focus = game.spot(game.get::<Ui>().focus().unwrap());
            if focus == game.spot(key) {
                break;
            }
            assert!(step < 20, "{key} is out of reach");
            let way = game.spot(key).center() - focus.center();
            let sideways = if way.x < 0.0 { DPadLeft } else { DPadRight };
            game.tap_pad(if way.y == 0.0 { sideways } else { DPadDown });
        }
        game.tap_pad(South);
    }
    game.until_page("Lobby");
    assert_eq!(game.session().code, host.session().code);
}
