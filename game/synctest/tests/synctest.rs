//! SyncTest's verdicts, and the flags, reports and exit statuses that scripts rely on.

use kickback_command::testing::run;

const SYNCTEST: &str = env!("CARGO_BIN_EXE_kickback-synctest");

#[test]
fn synctest_rolls_back_on_every_tick_and_the_depth_does_not_change_the_result() {
    let [shallow, deep] =
        [2, 12].map(|depth| run(SYNCTEST, &format!("--ticks 900 --check-distance {depth}"), 0));
    assert_eq!((shallow["rollbacks"].as_u64(), deep["rollbacks"].as_u64()), (Some(897), Some(887)));
    for field in ["ticks", "contacts", "goals", "hash"] {
        assert!(!shallow[field].is_null() && shallow[field] == deep[field], "{field}");
    }
    assert_ne!(run(SYNCTEST, "--ticks 900 --seed 2", 0)["hash"], shallow["hash"]);
}

#[test]
fn synctest_goes_on_into_the_next_match() {
    let report = run(SYNCTEST, "--arena TABLE --ticks 19000 --check-distance 2", 0);
    assert_eq!(report["ticks"], 19_000);
    assert!(report["goals"].as_u64().unwrap() > 0, "{report}");
    // One match would make 18,997. Each new one has a few ticks before it can roll back.
    assert!((18_900..18_997).contains(&report["rollbacks"].as_u64().unwrap()), "{report}");
}

#[test]
fn synctest_names_the_tick_and_the_difference_for_each_planted_fault() {
    for (fault, arena) in ["unsaved-field", "unsaved-rng", "unordered-map"]
        .into_iter()
        .flat_map(|f| [(f, "pitch"), (f, "table")])
    {
        let report = run(SYNCTEST, &format!("--fault {fault} --arena {arena}"), 1);
        assert!(report["mismatch_tick"].as_u64().unwrap() > 0, "{report}");
        assert!(report["differs"].as_str().unwrap().starts_with("body "), "{report}");
    }
}

#[test]
fn synctest_fails_when_it_compared_nothing() {
    for flags in
        ["--check-distance 0 --ticks 60", "--check-distance 1 --ticks 60", "--ticks 5", "--ticks 0"]
    {
        assert!(
            run(SYNCTEST, flags, 1)["error"].as_str().unwrap().contains("no re-simulated tick")
        );
    }
}

#[test]
fn a_wrong_flag_is_wrong_usage_and_says_what_would_do() {
    for (flags, hint) in [
        ("--arena moon", "pitch, table, rubble"),
        ("--inputs rando", "bots, random, or the path of a replay"),
        ("--players 9", "1..=8"),
        ("--fault rust", "unsaved-rng"),
    ] {
        let error = run(SYNCTEST, flags, 2)["error"].to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn synctest_plays_a_replay_and_finds_a_fault_in_it() {
    let inputs = "--inputs ../replay/tests/fixtures/v1.kbreplay";
    let whole = run(SYNCTEST, inputs, 0);
    let ticks = whole["ticks"].as_u64().unwrap();
    assert_eq!(whole["rollbacks"], ticks - 9, "{whole}");
    assert_eq!(
        whole["hash"],
        run(SYNCTEST, &format!("{inputs} --seed 9 --arena rubble"), 0)["hash"]
    );
    assert_eq!(run(SYNCTEST, &format!("{inputs} --ticks 300"), 0)["ticks"], 300);
    assert!(run(SYNCTEST, &format!("{inputs} --fault unsaved-rng"), 1)["differs"].is_string());
    assert!(run(SYNCTEST, "--inputs Cargo.toml", 1)["error"].to_string().contains("Cargo.toml"));
}
