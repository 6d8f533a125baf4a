//! Settings last, and a file that cannot be used is never lost.

use std::fs;

use bevy::prelude::*;
use kickback::{
    place::Overlay,
    platform::Launch,
    scene::Quality,
    session::Choices,
    settings::{Action, Settings},
    sound::Volume,
};
use kickback_protocol::Name;

use crate::driver::{HeadlessGame, Home};

fn restart(game: HeadlessGame) -> HeadlessGame {
    game.close().start(Launch::default())
}

#[test]
fn settings_and_a_name_in_any_script_survive_a_restart() {
    let mut game = HeadlessGame::new();
    game.click("Settings");
    game.click("Name");
    game.write("  さくら  محمد!");
    game.tap_key(KeyCode::Backspace);
    game.click("Volume");
    game.click("Invert look");
    let game = restart(game);
    assert_eq!(game.get::<Choices>().name.as_str(), "さくら محمد");
    assert_eq!((game.get::<Volume>().0, game.get::<Settings>().invert), (0.5, true));
}

#[test]
fn the_generated_name_stays_and_the_name_flag_does_not_replace_it() {
    let home = Home::new();
    let generated = home.start(Launch::default()).get::<Choices>().name.clone();
    let flagged = home.start(Launch { name: Some(Name::new("Guest")), ..default() });
    assert_eq!(flagged.get::<Choices>().name.as_str(), "Guest");
    assert_eq!(restart(flagged).get::<Choices>().name, generated);
}

#[test]
fn a_keys_page_that_was_closed_while_it_waited_for_a_key_binds_none_later() {
    let mut game = HeadlessGame::new();
    for control in ["Settings", "Keys", "Jump"] {
        game.click(control);
    }
    assert!(game.shows("Press a key"));
    game.app.insert_resource(Overlay::None);
    game.settle();
    game.click("Settings");
    game.click("Keys");
    game.tap_key(KeyCode::KeyJ);
    assert_eq!(game.get::<Settings>().keys.key(Action::Jump), KeyCode::Space);
}

/// Every release must read this.
#[test]
fn a_first_version_file_opens_even_after_an_editor_has_been_at_it() {
    let home = Home::new();
    let json = "\u{feff}{\"version\": 1,\r\n\"name\": \"Zoë\", \"volume\": 9, \"sensitivity\": 1.5, \"invert\": true,
        \"ballCamera\": true, \"quality\": \"low\", \"keys\": {\"jump\": \"KeyJ\"}, \"knowsControls\": true}\r\n";
    fs::write(home.path().join("settings.json"), json).unwrap();
    let game = home.start(Launch::default());
    let settings = game.get::<Settings>();
    assert_eq!((settings.name.as_str(), settings.volume, settings.sensitivity), ("Zoë", 1.0, 1.5));
    assert_eq!(
        (settings.quality, settings.keys.key(Action::Jump)),
        (Some(Quality::Low), KeyCode::KeyJ)
    );
    assert!(settings.invert && settings.ball_camera && settings.knows_controls);
}

#[test]
fn damaged_and_newer_files_are_set_aside_with_a_message() {
    let home = Home::new();
    let files: [(&[u8], &str, &str); 4] = [
        (b"{\"version\": 1, \"na", "damaged", "settings-set-aside.json"),
        (b"\xff\xfe\0", "damaged", "settings-set-aside-2.json"),
        (b"{\"version\": 1, \"volume\": \"loud\"}", "damaged", "settings-set-aside-3.json"),
        (b"{\"version\": 2, \"volume\": {}}", "newer", "settings-set-aside-4.json"),
    ];
    for (bytes, cause, aside) in files {
        fs::write(home.path().join("settings.json"), bytes).unwrap();
        let game = home.start(Launch::default());
        assert!(
            game.toasts().contains(cause) && game.toasts().contains(aside),
            "{}",
            game.toasts()
        );
        assert_eq!(restart(game).toasts(), "");
    }
    for (bytes, _, aside) in files {
        assert_eq!(fs::read(home.path().join(aside)).unwrap(), bytes);
    }
}

#[test]
fn settings_that_cannot_be_read_are_left_alone() {
    let home = Home::new();
    fs::create_dir(home.path().join("settings.json")).unwrap();
    assert!(home.start(Launch::default()).toasts().contains("changes will not be kept"));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
}

fn change(game: &mut HeadlessGame, change: impl FnOnce(&mut Settings)) {
    change(&mut game.app.world_mut().resource_mut::<Settings>());
}

#[test]
fn a_window_writes_only_what_it_changed() {
    let home = Home::new();
    let [mut first, mut second] = [(); 2].map(|()| home.start(Launch::default()));
    change(&mut first, |settings| {
        settings.name = Name::new("Ada");
        settings.keys.bind(Action::Jump, KeyCode::KeyJ);
    });
    // The second has no frame in between, as a hidden tab has none.
    first.close();
    change(&mut second, |settings| {
        settings.knows_controls = true;
        settings.keys.bind(Action::Kick, KeyCode::KeyK);
    });
    let game = restart(second);
    let settings = game.get::<Settings>();
    assert_eq!((settings.name.as_str(), settings.knows_controls), ("Ada", true));
    let keys = [Action::Jump, Action::Kick].map(|action| settings.keys.key(action));
    assert_eq!(keys, [KeyCode::KeyJ, KeyCode::KeyK]);
}

#[test]
fn one_key_that_two_windows_bind_gets_one_action() {
    let home = Home::new();
    let [mut first, mut second] = [(); 2].map(|()| home.start(Launch::default()));
    change(&mut first, |settings| settings.keys.bind(Action::Jump, KeyCode::KeyJ));
    first.close();
    change(&mut second, |settings| settings.keys.bind(Action::Kick, KeyCode::KeyJ));
    let game = restart(second);
    let keys = [Action::Jump, Action::Kick].map(|action| game.get::<Settings>().keys.key(action));
    assert_eq!(keys, [KeyCode::KeyF, KeyCode::KeyJ]);
}

#[test]
fn a_window_picks_up_what_another_changed_but_keeps_a_name_of_its_own() {
    let home = HeadlessGame::new().close();
    let [mut first, mut plain] = [(); 2].map(|()| home.start(Launch::default()));
    let mut named = home.start(Launch { name: Some(Name::new("Guest")), ..default() });
    change(&mut first, |settings| {
        settings.name = Name::new("Ada");
        settings.volume = 0.25;
    });
    first.close();
    for (game, name) in [(&mut plain, "Ada"), (&mut named, "Guest")] {
        game.until("new volume", |game| game.get::<Volume>().0 == 0.25);
        game.settle();
        assert_eq!(game.get::<Choices>().name.as_str(), name);
    }
}

#[test]
fn what_a_later_release_stored_is_never_overwritten() {
    let home = Home::new();
    let file = home.path().join("settings.json");
    fs::write(&file, r#"{"version": 1, "hat": {"size": 7}}"#).unwrap();
    let mut game = home.start(Launch::default());
    change(&mut game, |settings| settings.invert = true);
    let mut game = restart(game);
    let stored: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!((&stored["hat"]["size"], &stored["invert"]), (&7.into(), &true.into()));

    let newer = r#"{"version": 2}"#;
    fs::write(&file, newer).unwrap();
    change(&mut game, |settings| settings.invert = false);
    game.until_text("could not be saved");
    game.close();
    assert_eq!(fs::read_to_string(&file).unwrap(), newer);
}

#[test]
fn practice_has_the_same_options_after_a_restart() {
    let mut game = HeadlessGame::new();
    game.click("Practice against bots");
    let untouched = game.texts();
    for control in ["Mode", "Arena", "Length", "Bots", "Bot skill", "Net rival"] {
        game.click(control);
    }
    let chosen = game.texts();
    let mut game = restart(game);
    game.click("Practice against bots");
    let sorted = |mut texts: Vec<String>| {
        texts.sort();
        texts
    };
    assert_ne!(sorted(untouched), sorted(chosen.clone()));
    assert_eq!(sorted(game.texts()), sorted(chosen));
    assert!(game.get::<Settings>().practice.net_rival);
}

#[test]
fn a_file_without_a_name_gives_one_name_for_the_whole_run() {
    let home = Home::new();
    let file = home.path().join("settings.json");
    fs::write(&file, r#"{"version": 1}"#).unwrap();
    let mut game = home.start(Launch::default());
    let name = game.get::<Settings>().name.clone();
    fs::write(&file, r#"{"version": 1, "invert": true}"#).unwrap();
    game.until("the change", |game| game.get::<Settings>().invert);
    assert_eq!(game.get::<Settings>().name, name);
}
