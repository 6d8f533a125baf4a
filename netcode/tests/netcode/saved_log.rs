//! A match saved as a file: it opens, verifies, and cannot be made to say something else.

use kickback_netcode::{
    Game, Hex64, Mode, NetProfile, OpenError, SavedLog, Tick, VerifyError, testing::synctest,
};
use kickback_toy::Toy;
use serde_json::{Value, json};

use crate::lab::{Lab, MODES, secs};

/// Written by format version 1. It must open for ever.
const STORED: &str = include_str!("../fixtures/v1-log.json");

fn played(mode: Mode) -> SavedLog<Toy> {
    let mut lab = Lab::playing(mode, 2, NetProfile::HOME);
    lab.run(secs(25));
    lab.peers[0].client.saved_log().unwrap()
}

fn edited(pointer: &str, value: Value) -> Result<SavedLog<Toy>, OpenError> {
    let mut file: Value = serde_json::from_slice(&played(Mode::Lockstep).to_bytes()).unwrap();
    *file.pointer_mut(pointer).unwrap() = value;
    SavedLog::from_bytes(file.to_string().as_bytes())
}

#[test]
fn a_saved_log_opens_as_it_was_and_gives_its_score() {
    for saved in MODES.map(played) {
        assert!(saved.log.end() > Tick(1400) && saved.score != [0, 0]);
        assert_eq!(SavedLog::from_bytes(&saved.to_bytes()).as_ref(), Ok(&saved));
        assert_eq!(saved.verify().unwrap().score(), saved.score);
        assert_eq!(synctest::recorded(&saved).unwrap().score(), saved.score);
    }
}

#[test]
fn a_version_1_file_opens_also_after_a_windows_editor() {
    for text in [STORED.into(), format!("\u{feff}{}", STORED.replace('\n', "\r\n"))] {
        let saved = SavedLog::<Toy>::from_bytes(text.as_bytes()).unwrap();
        assert_eq!((saved.log.end(), saved.seed, saved.settings.seconds), (Tick(40), 5, 20));
        assert_eq!((saved.hashes, saved.score), (vec![Hex64(0xabc)], [1, 2]));
        assert_eq!(saved.log.step(Tick(0)).events.len(), 2);
        let inputs = [9, 10, 11].map(|tick| saved.log.step(Tick(tick)).inputs[0]);
        assert_eq!(inputs.map(|input| (input.move_x, input.buttons)), [(0, 0), (7, 2), (7, 0)]);
    }
}

#[test]
fn an_edited_log_does_not_verify() {
    let verified = |pointer, value| edited(pointer, value).unwrap().verify().unwrap_err();
    assert_eq!(verified("/score", json!([99, 0])), VerifyError::Score);
    assert_eq!(verified("/seed", json!(4)), VerifyError::Hash(Tick(30)));
    assert_eq!(verified("/chunks/1/inputs", json!([])), VerifyError::Hash(Tick(1230)));

    let foreign = SavedLog { fingerprint: Hex64(1), ..played(Mode::Lockstep) };
    assert!(foreign.verify().is_ok(), "other rules that come out the same are no fault");
    assert_eq!(SavedLog { seed: 4, ..foreign }.verify().unwrap_err(), VerifyError::OtherRules);
}

#[test]
fn a_file_that_is_not_a_log_of_this_game_says_why() {
    assert_eq!(edited("/version", json!(2)), Err(OpenError::Newer(2)));
    assert_eq!(edited("/game", json!("chess")), Err(OpenError::OtherGame("chess".into())));
    for (pointer, value) in [
        ("/format", json!("other")),
        ("/hashes", json!([])),
        ("/settings/seconds", json!(0)),
        ("/chunks/0/to", json!(u32::MAX)),
        ("/chunks/1/from", json!(0)),
        ("/chunks/0/inputs/0/0", json!(8)),
        ("/chunks/0/events/0/1", json!({ "SeatTaken": 200 })),
    ] {
        assert!(matches!(edited(pointer, value), Err(OpenError::Damaged(_))), "{pointer}");
    }
    for length in 0..STORED.trim_end().len() {
        assert!(SavedLog::<Toy>::from_bytes(&STORED.as_bytes()[..length]).is_err());
    }
}
