//! For the commands' own tests.

use std::process::Command;

use serde_json::Value;

/// Runs `program` with `--json`, checks its exit status, and returns its report.
#[track_caller]
pub fn run(program: &str, flags: &str, status: i32) -> Value {
    let output = Command::new(program).args(flags.split(' ')).arg("--json").output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{flags}: {stdout}{stderr}");
    let report: Value = stdout.lines().last().unwrap().parse().unwrap();
    assert_eq!(report["error"].is_string(), status != 0);
    report
}
