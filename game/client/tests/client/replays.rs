//! Every match is recorded, and the viewer plays what was.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use kickback::{platform::Launch, replay::Playback, scene::Shown, session::Session};
use kickback_netcode::{Connection, Request};
use kickback_protocol::{Mode, RoomOptions};
use kickback_replay::{Ending, Replay};

use crate::driver::{Game, Home, launch, server};

fn files(home: &Home, folder: &str) -> Vec<PathBuf> {
    fs::read_dir(home.path().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Plays for two seconds, and closes the window.
fn record(mode: Mode) -> (Home, PathBuf) {
    let mut game = Game::new();
    game.practise(RoomOptions { mode, bots: 3, ..default() });
    game.until("two seconds", |game| game.session().stats.tick.0 > 125);
    let home = game.close();
    let [file] = &files(&home, "replays")[..] else { panic!("one match is one file") };
    (home, file.clone())
}

#[test]
fn closing_the_window_in_a_match_leaves_a_whole_replay_that_verifies() {
    for &mode in Mode::ALL {
        let (_home, file) = record(mode);
        let mut replay = Replay::open(&file).unwrap();
        let info = replay.info();
        assert_eq!(
            (&info.ending, &info.mode, info.players.len()),
            (&Ending::Left, &mode.to_string(), 1)
        );
        assert!(info.ticks.0 > 120);
        let verified = replay.verify(|_| ()).unwrap();
        assert!(verified.hashes >= 4 && verified.mismatch.is_none());
    }
}

#[test]
fn the_viewer_pauses_steps_scrubs_and_changes_speed() {
    let mut game = record(Mode::Lockstep).0.start(Launch::default());
    game.click("Replays");
    game.tap_key(KeyCode::Enter);
    let tick = |game: &Game| game.get::<Shown>().view.as_ref().unwrap().tick.0;
    game.click("Step on");
    game.click("Time");
    let (middle, end) = (tick(&game), game.get::<Playback>().end() as u32);
    assert!(middle.abs_diff(end / 2) <= 1, "{middle} of {end}");
    for (key, ticks) in
        [(KeyCode::Period, middle + 1), (KeyCode::Comma, middle), (KeyCode::ArrowLeft, 1)]
    {
        game.tap_key(key);
        assert_eq!(tick(&game), ticks);
    }
    for (key, speed) in [(KeyCode::ArrowDown, 0.25), (KeyCode::ArrowUp, 8.0)] {
        (0..7).for_each(|_| game.tap_key(key));
        assert_eq!(game.get::<Playback>().speed, speed);
    }
    game.tap_key(KeyCode::Space);
    game.until("end", |game| tick(game) == end && game.get::<Playback>().paused);
    game.tap_key(KeyCode::Escape);
    assert_eq!(game.page(), Some("Replays"));
}

#[test]
fn a_cut_off_file_plays_and_says_so_and_other_bad_ones_get_a_message() {
    let (home, file) = record(Mode::Lockstep);
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 3]).unwrap();
    let mut game = home.start(Launch::default());
    for name in ["settings.json", "missing.kbreplay"] {
        game.open_file(home.path().join(name));
        game.until_text(name);
        assert_eq!(game.page(), Some("Kickback"));
    }
    game.open_file(file);
    game.until_text("This replay is cut off, and plays as far as it goes.");
    assert!(game.app.world().contains_resource::<Playback>());
}

#[test]
fn a_folder_that_cannot_be_written_is_told_and_the_match_goes_on() {
    let home = Home::new();
    fs::write(home.path().join("replays"), "in the way").unwrap();
    let mut game = home.start(Launch::default());
    game.practise(RoomOptions::default());
    game.until_text("could not be saved");
    game.until("play", |game| game.session().stats.tick.0 > 60);
}

#[test]
fn a_desync_saves_a_report() {
    let server = server();
    let launch = launch(&server, Some("PLANTED"), "Honest");
    let fault = Some("flip@40".parse().unwrap());
    let request = Request { room: launch.room.clone(), fault, ..default() };
    let faulty = Connection::open(launch.server.clone().unwrap(), request);
    Game::new().until("room", |_| faulty.with(|client| client.lobby().is_some()));
    let mut game = Home::new().start(launch);
    game.until_text("desync report was saved");
    let report = Replay::open(&files(&game.home, "desyncs")[0]).unwrap();
    assert_eq!(report.info().desync.map(|tick| tick.0), Some(60));
    assert!(game.app.world().contains_resource::<Session>());
}
