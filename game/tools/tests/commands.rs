//! SyncTest's verdicts, and the flags, reports and exit statuses that scripts rely on.

use std::process::Command;

use serde_json::Value;

const SYNCTEST: &str = env!("CARGO_BIN_EXE_kickback-synctest");
const BENCH: &str = env!("CARGO_BIN_EXE_kickback-bench");
const BOT: &str = env!("CARGO_BIN_EXE_kickback-bot");

#[track_caller]
fn run(program: &str, flags: &str, status: i32) -> Value {
    let output = Command::new(program).args(flags.split(' ')).arg("--json").output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{flags}: {stdout}{stderr}");
    let report: Value = stdout.lines().last().unwrap().parse().unwrap();
    assert_eq!(report["error"].is_string(), status != 0);
    report
}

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
    for (program, flags, hint) in [
        (SYNCTEST, "--arena moon", "pitch, table, rubble"),
        (SYNCTEST, "--players 9", "1..=8"),
        (SYNCTEST, "--fault rust", "unsaved-rng"),
        (BOT, "--colour red", "--colour"),
        (BOT, "--net rtt=fast", "lan, home, far, awful"),
        (BOT, "--net loss=101", "100%"),
        (BOT, "--room a!", "4 to 16 letters or digits"),
        (BOT, "--server ftp://host", "http://host:7100"),
        (BOT, "--fault flip", "flip@TICK"),
        (BOT, "--seconds nan", "--seconds"),
    ] {
        let error = run(program, flags, 2)["error"].to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn a_bot_without_a_server_plays_a_whole_table_by_itself() {
    let report = run(BOT, "--players 3 --seconds 3 --fault flip@30", 0);
    assert_eq!((&report["seat"], &report["desyncs"]), (&Value::from(0), &Value::from(1)));
    assert_eq!(report["hashes"]["60"].as_str().unwrap().len(), 16);
}

/// How fast is not a test's business.
#[test]
fn each_benchmark_measures_something() {
    for (flags, fields) in [
        ("rollback --bodies 30 --turns 1", "/ours_us /floor_us /stock_us /awake_bodies"),
        ("play --seconds 6", "/cpu_ms_per_second /rollbacks_per_second /catch_up_ms"),
        ("replay ../replay/tests/fixtures/v1.kbreplay", "/ticks /open_us /seek_us/worst"),
        #[cfg(target_os = "linux")]
        (
            "relay --players 7 --room-size 4 --seconds 1",
            "/cpu_us_per_player /floor_cpu_us_per_player /kib_per_player /late_p99_ms",
        ),
        #[cfg(target_os = "linux")]
        ("disputes --matches 2 --after 1 --players 8 --seconds 5", "/late_p99_ms /referee_ticks"),
    ] {
        let report = run(BENCH, flags, 0);
        for field in fields.split(' ') {
            assert!(report.pointer(field).unwrap().as_f64().unwrap() > 0.0, "{field}: {report}");
        }
        assert!(report.get("players").is_none_or(|players| players == 8), "{report}");
    }
}
