//! `kickback-replay` as a script sees it: exit status and report.

use std::{fs, path::Path, process::Command};

use kickback_protocol::{Arena, Event, GameStart, Hex64, Mode, Seat, Step, Tick};
use kickback_replay::Recorder;
use kickback_sim::World;
use serde_json::Value;
use tempfile::TempDir;

/// A folder with one match as `good`, `flipped` after tick 200, `cut` and `damaged`.
fn files() -> TempDir {
    let start = GameStart {
        match_id: Hex64(1),
        player_id: None,
        token: None,
        mode: Mode::Lockstep,
        strict: false,
        arena: Arena::Pitch,
        seed: 1,
        seconds: 60,
        log_end: None,
        round: 0,
    };
    let [good, flipped] = [None, Some(Tick(200))].map(|flip| {
        let (mut world, mut recorder) = (World::new(start.settings()), Recorder::new(&start, 0));
        let mut step = Step { events: vec![Event::SeatTaken(Seat::ALL[0])], ..Step::default() };
        for tick in Tick(0).until(Tick(300)) {
            if flip == Some(tick) {
                world.corrupt();
            }
            world.step(&step);
            recorder.tick(&step, &world.view(), world.tick().is_hashed().then(|| world.hash()));
            step = step.held();
        }
        recorder.finish(None)
    });
    let (folder, late) = (tempfile::tempdir().unwrap(), good.len() - 30);
    let mut damaged = good.clone();
    damaged[late] ^= 1;
    let cut = good[..late].to_vec();
    for (name, file) in [("good", good), ("flipped", flipped), ("cut", cut), ("damaged", damaged)] {
        fs::write(folder.path().join(name), file).unwrap();
    }
    folder
}

fn run(folder: impl AsRef<Path>, args: &str) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kickback-replay"));
    let output = command.current_dir(folder).args(args.split(' ')).arg("--json").output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn sound_files_pass_and_a_cut_one_says_so() {
    let folder = files();
    let (status, report) = run(&folder, "verify good");
    assert_eq!((status, &report["ticks"], &report["hashes"]), (0, &300.into(), &10.into()));
    let (status, report) = run(&folder, "info cut");
    assert_eq!((status, &report["ticks"], &report["ending"]), (0, &240.into(), &"cut_off".into()));
    let (status, report) = run(&folder, "diff good cut");
    assert_eq!((status, &report["shared_ticks"]), (0, &240.into()));
}

#[test]
fn a_mismatch_fails_with_its_tick_body_and_field() {
    let folder = files();
    for args in ["diff good flipped", "verify flipped"] {
        let (status, report) = run(&folder, args);
        assert_eq!((status, &report["mismatch_tick"]), (1, &201.into()));
        assert_eq!([&report["body"], &report["field"]], ["body 0 (ball)", "position.z"]);
    }
}

#[test]
fn a_bad_file_fails_with_its_cause() {
    let folder = files();
    let old = include_bytes!("../../replay/tests/fixtures/v1.kbreplay");
    fs::write(folder.path().join("old"), old).unwrap();
    fs::write(folder.path().join("text"), "some notes").unwrap();
    for (args, expected, cause) in [
        ("info damaged", 1, "damaged at byte"),
        ("verify damaged", 1, "damaged at byte"),
        ("diff good damaged", 1, "damaged at byte"),
        ("verify old", 1, "other rules"),
        ("info text", 1, "text: this is not a Kickback replay"),
        ("info missing", 1, "missing: "),
        ("diff good", 2, "required"),
    ] {
        let (status, report) = run(&folder, args);
        let error = report["error"].as_str().unwrap();
        assert!(status == expected && error.contains(cause), "{args}: {status}, {error}");
    }
}
