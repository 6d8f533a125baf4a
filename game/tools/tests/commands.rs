//! The bot's flags, report and exit statuses, which scripts rely on.

use kickback_command::testing::run;
use serde_json::Value;

const BOT: &str = env!("CARGO_BIN_EXE_kickback-bot");

#[test]
fn a_wrong_flag_is_wrong_usage_and_says_what_would_do() {
    for (flags, hint) in [
        ("--colour red", "--colour"),
        ("--net rtt=fast", "lan, home, far, awful"),
        ("--net loss=101", "100%"),
        ("--room a!", "4 to 16 letters or digits"),
        ("--server ftp://host", "http://host:7100"),
        ("--fault flip", "flip@TICK"),
        ("--seconds nan", "--seconds"),
    ] {
        let error = run(BOT, flags, 2)["error"].to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn a_bot_without_a_server_plays_a_whole_table_by_itself() {
    let report = run(BOT, "--players 3 --seconds 3 --fault flip@30", 0);
    assert_eq!((&report["seat"], &report["desyncs"]), (&Value::from(0), &Value::from(1)));
    assert_eq!(report["hashes"]["60"].as_str().unwrap().len(), 16);
}
