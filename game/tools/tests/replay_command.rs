//! `kickback-replay` as a script sees it: exit status and report.

use std::{
    fs,
    io::Read,
    net::TcpListener,
    path::Path,
    process::{Command, Stdio},
};

use flate2::{
    Compression,
    read::{DeflateDecoder, DeflateEncoder},
};
use kickback_protocol::{Hex64, Mode, Tick};
use kickback_replay::Recorder;
use kickback_sim::{Arena, Event, GameStart, MatchOptions, SEATS, Step, World};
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
        settings: MatchOptions { arena: Arena::Pitch, seconds: 60, ..Default::default() },
        seed: 1,
        log_end: None,
        round: 0,
    };
    let [good, flipped] = [None, Some(Tick(200))].map(|flip| {
        let (mut world, mut recorder) =
            (World::new(start.settings.with_seed(start.seed)), Recorder::new(&start, 0));
        let mut step = Step { events: vec![Event::SeatTaken(SEATS[0])], ..Step::default() };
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

/// What it prints for people.
fn text(folder: impl AsRef<Path>, args: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kickback-replay"));
    let output = command.current_dir(folder).args(args.split(' ')).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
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
    fs::write(folder.path().join("text"), "some notes").unwrap();
    for (args, expected, cause) in [
        ("info damaged", 1, "damaged at byte"),
        ("verify damaged", 1, "damaged at byte"),
        ("diff good damaged", 1, "damaged at byte"),
        ("info text", 1, "text: this is not a Kickback replay"),
        ("info missing", 1, "missing: "),
        ("diff good", 2, "required"),
    ] {
        let (status, report) = run(&folder, args);
        let error = report["error"].as_str().unwrap();
        assert!(status == expected && error.contains(cause), "{args}: {status}, {error}");
    }
}

/// `file` with another fingerprint, which is the first field of its header.
fn under_other_rules(file: &[u8]) -> Vec<u8> {
    let (preamble, blocks) = file.split_at(14);
    let length = u32::from_le_bytes(*blocks.first_chunk().unwrap()) as usize;
    let (body, rest) = blocks[12..].split_at(length);
    let (kind, size, deflated): (u8, u32, Vec<u8>) = postcard::from_bytes(body).unwrap();
    let mut header = Vec::new();
    DeflateDecoder::new(&deflated[..]).read_to_end(&mut header).unwrap();
    header[0] ^= 1;
    let mut deflated = Vec::new();
    DeflateEncoder::new(&header[..], Compression::fast()).read_to_end(&mut deflated).unwrap();
    let body = postcard::to_stdvec(&(kind, size, deflated)).unwrap();
    let head = [body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes).concat();
    [preamble, &head, &crc32fast::hash(&head).to_le_bytes(), &body, rest].concat()
}

#[test]
fn a_file_with_another_fingerprint_is_tried_and_the_verdict_says_so() {
    let folder = files();
    assert_eq!(run(&folder, "verify good").1["same_rules"], true);
    for name in ["good", "flipped"] {
        let path = folder.path().join(name);
        fs::write(&path, under_other_rules(&fs::read(&path).unwrap())).unwrap();
    }
    let (status, report) = run(&folder, "verify good");
    assert_eq!((status, &report["hashes"], &report["same_rules"]), (0, &10.into(), &false.into()));
    assert!(text(&folder, "verify good").contains("other rules"));
    let (status, report) = run(&folder, "verify flipped");
    assert_eq!((status, &report["mismatch_tick"]), (1, &201.into()));
    assert!(report["error"].as_str().unwrap().contains("other rules"), "{report}");
}

#[test]
fn info_gives_a_goal_the_time_of_the_match_clock() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../replay/tests/fixtures");
    let (_, report) = run(fixtures, "info v1.kbreplay");
    let goal = &report["goals"][0];
    assert_eq!([&goal["tick"], &goal["clock"]], [592, 411]);
    let text = text(fixtures, "info v1.kbreplay");
    assert!(text.contains("goal      0:07 Blue, by Ada"), "{text}");
}

#[test]
fn a_bot_that_reaches_no_match_leaves_no_file_in_the_way_of_its_next_try() {
    let folder = tempfile::tempdir().unwrap();
    let bot = |flags: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kickback-bot"));
        command.current_dir(&folder).args(["--record", "match"]).args(flags.split(' '));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    // A server that hangs up in the handshake.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut first = bot(&format!("--server http://{}", listener.local_addr().unwrap()));
    drop(listener.accept().unwrap());
    drop(listener);
    assert_eq!(first.wait().unwrap().code(), Some(1));
    assert!(!folder.path().join("match").exists());

    assert!(bot("--players 1 --name Ada --seconds 1").wait().unwrap().success());
    let (status, report) = run(&folder, "info match");
    assert_eq!((status, &report["players"][0][1]), (0, &"Ada".into()));
}
