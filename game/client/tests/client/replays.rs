//! Every match is recorded, and the viewer plays what was.

use std::{fs, path::PathBuf, sync::Arc};

use bevy::prelude::*;
use kickback::{platform::Launch, replay::Playback, scene::Shown, session::Session, theme::Ui};
use kickback_netcode::testing::plant;
use kickback_protocol::{Hex64, Mode, Name, Tick};
use kickback_replay::{Ending, Recorder, Replay};
use kickback_sim::{
    Arena, BotLevel, Event, GameStart, Log, MatchOptions, MatchOver, RoomOptions, SEATS, Step,
};
use kickback_visit::{Request, Visit};

use crate::driver::{HeadlessGame, Home, launch, server};

fn files(home: &Home, folder: &str) -> Vec<PathBuf> {
    fs::read_dir(home.path().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn until_play(game: &mut HeadlessGame) {
    game.until("play", |game| game.get::<Shown>().view.as_ref().unwrap().status.clock > 20);
}

/// Opens the list, and waits until it shows `count` entries.
#[track_caller]
fn list(game: &mut HeadlessGame, count: usize) {
    game.click("Replays");
    game.until("entries", |game| listed(game).len() == count);
}

/// The files of the entries on this page.
fn listed(game: &HeadlessGame) -> Vec<String> {
    let spots = game.get::<Ui>().spots().iter();
    let mut spots: Vec<_> = spots.filter(|spot| spot.id.starts_with("Save ")).collect();
    spots.sort_by(|a, b| a.rect.min.y.total_cmp(&b.rect.min.y));
    spots.iter().map(|spot| spot.id["Save ".len()..].to_owned()).collect()
}

fn until_viewer(game: &mut HeadlessGame) {
    game.until("viewer", |game| game.app.world().contains_resource::<Playback>());
    game.settle();
}

/// Plays until just after the countdown, and closes the window.
fn record(mode: Mode) -> (Home, PathBuf) {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions { mode, bots: 3, ..default() });
    until_play(&mut game);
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
        assert!(info.ticks.0 > 180);
        let verified = replay.verify(|_| ()).unwrap();
        assert!(verified.hashes >= 4 && verified.mismatch.is_none());
    }
}

#[test]
fn the_viewer_pauses_steps_scrubs_and_changes_speed() {
    let mut game = record(Mode::Lockstep).0.start(Launch::default());
    list(&mut game, 1);
    assert!(game.shows("Unfinished · Practice"), "{:?}", game.texts());
    game.tap_key(KeyCode::Enter);
    until_viewer(&mut game);
    let tick = |game: &HeadlessGame| game.get::<Shown>().view.as_ref().unwrap().tick.0;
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
        // The arrow on the screen stops there too.
        let stepper = game.spot("Speed");
        let arrow = if key == KeyCode::ArrowUp { stepper.max.x - 8.0 } else { stepper.min.x + 8.0 };
        game.click_at(Vec2::new(arrow, stepper.center().y));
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
    let told = game.session().stats.tick;
    game.until("play", |game| game.session().stats.tick > told + 30);

    game.tap_key(KeyCode::Escape);
    game.leave("Leave the match");
    game.until_text("lasts only until you quit");
    list(&mut game, 1);
    game.click(&format!("Watch {}", listed(&game)[0]));
    until_viewer(&mut game);
}

#[test]
fn a_match_whose_start_another_window_deleted_is_stored_whole() {
    let mut game = HeadlessGame::new();
    game.practise(RoomOptions::default());
    until_play(&mut game);
    fs::remove_file(&files(&game.home, "replays")[0]).unwrap();
    let played = game.session().stats.tick;
    let home = game.close();
    let [file] = &files(&home, "replays")[..] else { panic!("one match is one file") };
    assert!(Replay::open(file).unwrap().info().ticks >= played);
}

#[test]
fn a_desync_saves_a_report() {
    let server = server();
    let launch = launch(&server, Some("PLANTED"), "Honest");
    let mut client = Request { room: launch.room.clone(), ..default() }.into();
    plant(&mut client, "flip@40".parse().unwrap(), kickback_sim::World::corrupt);
    let faulty = Visit::open(launch.server.clone().unwrap(), client);
    HeadlessGame::new().until("room", |_| faulty.with(|client| client.lobby().is_some()));
    let mut game = Home::new().start(launch);
    game.until_text("desync report was saved");
    let report = Replay::open(&files(&game.home, "desyncs")[0]).unwrap();
    assert_eq!(report.info().desync.map(|tick| tick.0), Some(60));
    assert!(game.app.world().contains_resource::<Session>());
}

/// A match on the table between bots, whose seat 0 goes to a person with a long name at the end.
struct Taped {
    world: kickback_sim::World,
    recorder: Recorder,
    log: Log,
}

impl Taped {
    /// The match `id`, as far as `ticks`.
    fn new(id: u64, ticks: u32) -> Taped {
        let start = GameStart {
            match_id: Hex64(id),
            player_id: None,
            token: None,
            mode: Mode::Lockstep,
            strict: false,
            settings: MatchOptions { arena: Arena::Table, seconds: 180, ..Default::default() },
            seed: 1,
            log_end: None,
            round: 0,
        };
        let world = kickback_sim::World::new(start.settings.with_seed(start.seed));
        let mut taped = Taped { world, recorder: Recorder::new(&start, 0), log: Log::default() };
        taped.step(SEATS.map(|seat| Event::SeatAbsent(seat, BotLevel::Hard)).into());
        (2..ticks).for_each(|_| taped.step(Vec::new()));
        let name = Name::new(&"W".repeat(Name::MAX_CHARS));
        taped.recorder.name(taped.world.tick(), SEATS[0], &name);
        taped.step(vec![Event::SeatTaken(SEATS[0])]);
        taped
    }

    fn step(&mut self, events: Vec<Event>) {
        let step = Step { events, ..default() };
        self.world.step(&step);
        self.log.push(&step);
        self.recorder.tick(&step, &self.world.view(), None);
    }

    fn finished(self) -> Vec<u8> {
        self.recorder.finish(Some(&MatchOver {
            score: self.world.summary().score,
            void: None,
            verified: true,
        }))
    }

    fn left(self) -> Vec<u8> {
        self.recorder.finish(None)
    }

    fn report(self) -> Vec<u8> {
        self.recorder.desync_report(Tick(1), &self.log, &[Arc::new(self.world.view())])
    }
}

/// Stores `bytes` in `folder` as if recorded at this minute, and returns the file's name.
fn store(home: &Home, folder: &str, minute: u32, bytes: &[u8]) -> String {
    let extension = if folder == "replays" { "kbreplay" } else { "kbdesync" };
    let name = format!("2026-05-04_12-{minute:02}-00_table_lockstep.{extension}");
    fs::create_dir_all(home.path().join(folder)).unwrap();
    fs::write(home.path().join(folder).join(&name), bytes).unwrap();
    name
}

#[test]
fn the_list_has_one_entry_for_a_match_says_what_each_is_and_deletes_only_when_told_twice() {
    let home = Home::new();
    let left = store(&home, "replays", 0, &Taped::new(1, 200).left());
    // Before a reload, after it, and in another window that left early.
    store(&home, "replays", 1, &Taped::new(2, 200).left());
    let whole = store(&home, "replays", 2, &Taped::new(2, 300).finished());
    store(&home, "replays", 3, &Taped::new(2, 250).left());
    let report = store(&home, "desyncs", 4, &Taped::new(2, 30).report());
    let mut game = home.start(Launch::default());
    game.click("Replays");
    let all = [report.clone(), whole.clone(), left.clone()];
    game.until("entries", |game| listed(game) == all);
    let texts = game.texts();
    for text in [
        "Desync report",
        "2026-05-04 12:02 · Table · 0:02 · lockstep",
        "Unfinished · 2026-05-04 12:00 · Table · 0:01 · lockstep",
    ] {
        assert!(texts.iter().any(|shown| shown == text), "no {text} among {texts:?}");
    }
    game.assert_fits("replays");

    game.click(&format!("Delete {whole}"));
    game.click("Cancel");
    assert_eq!(files(&home, "replays").len(), 4);
    game.click(&format!("Delete {whole}"));
    game.click("Yes, delete");
    game.until("deletion", |game| listed(game) == [report.clone(), left.clone()]);
    assert_eq!(files(&home, "replays"), [home.path().join("replays").join(left)]);
}

#[test]
fn the_list_opens_on_the_newest_page_except_after_watching() {
    let home = Home::new();
    let names: Vec<_> =
        (0..7).map(|id| store(&home, "replays", id, &Taped::new(id.into(), 2).left())).collect();
    let mut game = home.start(Launch::default());
    list(&mut game, 6);
    game.click("Page");
    game.until("second page", |game| listed(game) == names[..1]);
    game.assert_fits("replays in pages");
    game.click(&format!("Watch {}", names[0]));
    until_viewer(&mut game);
    game.click("Close");
    assert_eq!(listed(&game), names[..1]);
    game.click("Back");
    list(&mut game, 6);
    assert_eq!(listed(&game)[0], names[6]);
}

#[test]
fn the_viewer_lists_every_goal_by_the_match_clock_and_leaves_a_bot_its_goals() {
    let home = Home::new();
    let file = store(&home, "replays", 0, &Taped::new(1, 3000).finished());
    let mut game = home.start(Launch::default());
    game.open_file(home.path().join("replays").join(file));
    until_viewer(&mut game);
    game.assert_fits("viewer");
    game.click("Goals");
    let goals = game.get::<Playback>().replay.info().goals.clone();
    assert!(goals.len() > 8 && goals.iter().any(|goal| goal.scorer == Some(SEATS[0])));
    let texts = game.texts();
    let rows = game.get::<Ui>().spots().iter().filter(|spot| spot.id.starts_with("Watch goal"));
    assert_eq!(rows.count(), goals.len());
    assert!(!game.shows("WWW"), "{texts:?}");
    // On the table only the first countdown stops the clock.
    let first = (goals[0].tick.0 - 180).div_ceil(60);
    assert!(texts.contains(&format!("0:{first:02}")), "{first} {texts:?}");
    game.assert_fits("goals");

    game.click(&format!("Watch goal {}", goals.len()));
    let last = goals[goals.len() - 1].tick.0 as f32;
    assert!((last - 240.0..last + 60.0).contains(&game.get::<Playback>().tick));
    assert_eq!(game.page(), None);
}
