//! Files that are already out there: old ones must play, and broken ones must say what is wrong.
//!
//! The fixtures were written by the first release. Never replace one; add others beside them.

use std::fs::File;

use kickback_protocol::{Name, Tick};
use kickback_replay::{Ending, Error, MAX_FILE_BYTES, Replay};
use kickback_sim::{Arena, EffectKind, FINGERPRINT, Phase, Role, SEATS, Team};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

const MATCH: &[u8] = include_bytes!("fixtures/v1.kbreplay");
const SHORT: &[u8] = include_bytes!("fixtures/v1-short.kbreplay");
const REPORT: &[u8] = include_bytes!("fixtures/v1.kbdesync");
/// The signature and the version.
const PREAMBLE: usize = 14;

fn refusal(file: &[u8]) -> String {
    Replay::from_bytes(file).err().expect("the file is refused").to_string()
}

#[test]
fn a_replay_from_other_rules_plays() {
    let mut replay = Replay::from_bytes(MATCH).unwrap();
    let info = replay.info().clone();
    assert_ne!(info.fingerprint, FINGERPRINT);
    assert_eq!((info.ticks, info.score, info.ending), (Tick(1020), [1, 0], Ending::Finished));
    assert_eq!(info.players[1], (SEATS[1], Name::new("Björn 玩家")));

    let scored = replay.goals().unwrap().remove(0);
    assert_eq!((scored.clock, scored.name), (411, Some(Name::new("Ada"))));
    let goal = scored.goal;
    assert_eq!((goal.tick, goal.team), (Tick(592), Team::Blue));
    assert_eq!(replay.view(goal.tick.0 as f32 - 0.5).unwrap().status.score, [0, 0]);
    let view = replay.view(goal.tick.0 as f32).unwrap();
    assert_eq!((view.scene.arena, view.scene.moving[0].role), (Arena::Pitch, Role::Ball));
    assert_eq!((view.bodies.len(), view.characters.len()), (59, 3));
    assert!((24.9..25.3).contains(&view.bodies[0].pose.position[0]), "just over the line");
    assert_eq!(view.status.phase, Phase::Scored(goal.team));
    assert!(view.effects.iter().any(|effect| effect.kind == EffectKind::Goal(goal.team)));
}

#[test]
fn a_stored_report_agrees_with_the_replay_of_its_match() {
    let [mut report, mut replay] = [REPORT, SHORT].map(|file| Replay::from_bytes(file).unwrap());
    assert_eq!(report.info().desync, Some(Tick(30)));
    let comparison = report.diff(&mut replay).unwrap();
    assert_eq!((comparison.shared_ticks, comparison.mismatch), (30, None));
}

#[test]
fn a_file_cut_anywhere_plays_as_far_as_it_goes_and_says_so() {
    let (mut whole, mut reached) = (Replay::from_bytes(MATCH).unwrap(), Tick(0));
    for length in (0..MATCH.len()).rev().step_by(97).rev() {
        match Replay::from_bytes(&MATCH[..length]) {
            Err(Error::Empty) => assert_eq!(reached, Tick(0)),
            Err(other) => panic!("at {length}: {other}"),
            Ok(mut cut) => {
                assert!(cut.info().ending == Ending::CutOff && cut.info().ticks >= reached);
                reached = cut.info().ticks;
                assert_eq!(cut.diff(&mut whole).unwrap().mismatch, None);
            }
        }
    }
    assert_eq!(reached, whole.info().ticks);
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    for place in PREAMBLE..SHORT.len() {
        let mut file = SHORT.to_vec();
        file[place] ^= 1 << (place % 8);
        match Replay::from_bytes(&file).map(|replay| replay.info().ending.clone()) {
            Err(Error::Damaged(_)) => {}
            Ok(Ending::Damaged { offset }) => assert!(offset <= place),
            other => panic!("at {place}: {other:?}"),
        }
    }
}

#[test]
fn a_foreign_newer_or_huge_file_is_refused_by_name() {
    assert_eq!(refusal(b"\x89PNG\r\n\x1a\n and so on"), "this is not a Kickback replay");
    let mut newer = MATCH.to_vec();
    newer[PREAMBLE - 2] = 2;
    assert!(refusal(&newer).contains("needs a newer Kickback"));

    let mut huge = MATCH.to_vec();
    huge.resize(MAX_FILE_BYTES, 0);
    assert!(Replay::from_bytes(&huge).is_ok());
    huge.push(0);
    assert!(refusal(&huge).contains("too large"));

    let folder = tempfile::tempdir().unwrap();
    let sparse = folder.path().join("sparse.kbreplay");
    File::create(&sparse).unwrap().set_len(MAX_FILE_BYTES as u64 * 2).unwrap();
    assert!(matches!(Replay::open(&sparse), Err(Error::TooLarge)));
}

#[test]
fn a_small_file_cannot_stand_for_endless_work() {
    for (file, cause) in [(SHORT, "too many names"), (REPORT, "far more than a match")] {
        let block_end = |start: usize| {
            start + 12 + u32::from_le_bytes(*file[start..].first_chunk().unwrap()) as usize
        };
        let (header, segment) = (block_end(PREAMBLE), block_end(block_end(PREAMBLE)));
        let repeated = |count| [&file[..header], &file[header..segment].repeat(count)].concat();
        assert_eq!(Replay::from_bytes(&repeated(1000)).unwrap().info().ticks, Tick(30));
        assert!(refusal(&repeated(20_000)).contains(cause));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn nothing_behind_good_checksums_trips_the_reader(
        file in select(&[SHORT, REPORT][..]),
        edits in vec(any::<[u8; 4]>(), 1..4),
    ) {
        kickback_replay::fuzz(&[file, edits.as_flattened()].concat());
    }

    #[test]
    fn junk_after_a_cut_is_never_taken_for_a_whole_file(
        kept in 0..SHORT.len() - 14,
        junk in vec(any::<u8>(), 0..64),
    ) {
        let opened = Replay::from_bytes(&[&SHORT[..kept], &junk].concat());
        let ending = opened.map(|replay| replay.info().ending.clone());
        let noticed = matches!(ending, Err(_) | Ok(Ending::CutOff | Ending::Damaged { .. }));
        prop_assert!(noticed);
    }
}
