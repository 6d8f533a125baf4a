//! The relay benchmark runs and measures something. How fast is not a test's business.

#![cfg(target_os = "linux")]

use std::process::Command;

#[test]
fn it_reports_the_server_beside_the_floor() {
    let flags = "relay --players 7 --room-size 4 --seconds 1 --json".split(' ');
    let output = Command::new(env!("CARGO_BIN_EXE_kickback-bench")).args(flags).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["players"], 8);
    for field in ["cpu_us_per_player", "floor_cpu_us_per_player", "kib_per_player", "late_p99_ms"] {
        assert!(report[field].as_f64().unwrap() > 0.0, "{report}");
    }
}
