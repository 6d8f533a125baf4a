//! The menus work with every device, and leave nothing behind.

use std::collections::BTreeSet;

use bevy::{input::touch::TouchPhase, prelude::*};
use kickback::{names, platform::Launch, session::Choices, theme::Ui};
use kickback_protocol::{Mode, Name};
use kickback_sim::{RoomOptions, SEATS};

use crate::driver::{HeadlessGame, Home};

#[test]
fn the_arrow_keys_reach_every_control() {
    let mut game = HeadlessGame::new();
    for page in [None, Some("Practice against bots"), Some("Settings")] {
        page.into_iter().for_each(|button| game.click(button));
        let all: BTreeSet<_> =
            game.get::<Ui>().spots().iter().map(|spot| spot.id.clone()).collect();
        let focus = |game: &HeadlessGame| game.get::<Ui>().focus().unwrap().to_owned();
        let (mut reached, mut unexplored) = (BTreeSet::new(), vec![focus(&game)]);
        while let Some(from) = unexplored.pop() {
            if !reached.insert(from.clone()) {
                continue;
            }
            for key in
                [KeyCode::ArrowUp, KeyCode::ArrowDown, KeyCode::ArrowLeft, KeyCode::ArrowRight]
            {
                game.until(&from, |game| {
                    game.tap_key(KeyCode::Tab);
                    focus(game) == from
                });
                game.tap_key(key);
                unexplored.push(focus(&game));
            }
        }
        assert_eq!(reached, all);
        game.tap_key(KeyCode::Escape);
    }
}

#[test]
fn a_gamepad_goes_from_the_menu_into_a_match_and_out() {
    use GamepadButton::{DPadDown, DPadRight, DPadUp, South, Start};
    let mut game = HeadlessGame::new();
    for button in [DPadUp, DPadUp, DPadRight, DPadDown, DPadDown, DPadDown, South, South] {
        game.tap_pad(button);
    }
    game.until_playing();
    assert_eq!(game.session().stats.mode, Mode::Rollback);
    for button in [Start, DPadUp, South, DPadRight, South] {
        game.tap_pad(button);
    }
    game.until_page("Kickback");
}

#[test]
fn a_finger_scrolls_a_page_without_pressing_and_taps_within_one_frame() {
    let mut game = Home::new().start_sized(Launch::default(), UVec2::new(360, 300), false);
    let (from, before) = (game.spot("Mode").center(), game.spot("Settings"));
    assert!(before.min.y > 300.0);
    let to = from - Vec2::Y * 400.0;
    game.touch(1, TouchPhase::Started, from);
    game.touch(1, TouchPhase::Moved, to);
    game.touch(1, TouchPhase::Ended, to);
    game.settle();
    assert_eq!(game.get::<Choices>().options.mode, Mode::Lockstep);
    let settings = game.spot("Settings");
    assert!(settings.max.y < 300.0);
    game.touch(2, TouchPhase::Started, settings.center());
    game.touch(2, TouchPhase::Ended, settings.center());
    game.settle();
    assert_eq!(game.page(), Some("Settings"));
}

#[test]
fn twenty_matches_leave_no_entities_behind() {
    let mut game = HeadlessGame::new();
    let mut counts = Vec::new();
    for mode in Mode::ALL.iter().copied().cycle().take(20) {
        game.practise(RoomOptions { mode, bots: 3, ..default() });
        game.until("played tick", |game| game.session().stats.tick.0 > 10);
        game.tap_key(KeyCode::Escape);
        game.leave("Leave the match");
        game.until_page("Kickback");
        game.until("quiet", |game| game.toasts().is_empty());
        game.settle();
        counts.push(game.app.world().entities().count_spawned());
    }
    assert!(
        counts[2..].iter().all(|count| count <= counts[..2].iter().max().unwrap()),
        "{counts:?}"
    );
}

#[test]
fn a_still_screen_changes_no_text_and_no_layout() {
    let mut game = HeadlessGame::new();
    game.click("Settings");
    game.app.world_mut().resource_mut::<kickback::scene::Graphics>().draw = false;
    game.settle();
    type Touched = Or<(Changed<Text>, Changed<Node>)>;
    let changed = |nodes: Query<(), Touched>| nodes.iter().count();
    let changed = game.app.register_system(changed);
    assert!(game.app.world_mut().run_system(changed).unwrap() > 20);
    game.settle();
    assert_eq!(game.app.world_mut().run_system(changed).unwrap(), 0);
}

#[test]
fn names_that_the_font_lacks_and_namesakes_are_told_apart() {
    let typed = ["さくら", "ひなた", "محمد", "Жанна Ωmega ế", "Ann", "Ann"].map(Name::new);
    let shown = names::of_players(SEATS.into_iter().zip(&typed));
    assert_eq!(shown.iter().flatten().collect::<BTreeSet<_>>().len(), typed.len(), "{shown:?}");
    assert_eq!(shown[3].as_deref(), Some("Жанна Ωmega ế"));
    assert!(shown[0].as_ref().unwrap().ends_with(" (□□□)"), "{shown:?}");
}
