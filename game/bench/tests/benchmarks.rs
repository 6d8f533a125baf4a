//! Each benchmark runs. How fast is not a test's business.

use kickback_command::testing::run;

const BENCH: &str = env!("CARGO_BIN_EXE_kickback-bench");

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
