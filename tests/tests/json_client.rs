//! The example client, which shares no code with the game, against the real server.

use std::process::Command;

use kickback_tests::{Bot, Host, Process, Server, program};
use serde_json::{Value, json};

#[test]
fn it_is_matched_with_a_real_player_and_gets_every_frame_as_json() {
    let server = Server::start(&Host::local(), "");
    let _opponent = Bot::start(&Host::local(), &server.url, "");
    let mut example = Command::new(program("examples/json_client"));
    let mut example = Process::start(example.args([&server.url.replace("http", "ws"), "150"]));
    let seat: usize = example.wait_for("player ")[..1].parse().unwrap();
    assert_eq!(example.wait(), Some(0), "{}", example.stderr());

    let frames: Vec<Value> = example.stdout().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(frames.len(), 150);
    for (number, frame) in frames.iter().enumerate() {
        assert_eq!(
            (&frame["frame"], frame["players"].as_array().unwrap().len()),
            (&json!(number), 2)
        );
    }
    let held =
        json!({ "playerId": seat, "input": { "moveX": 127, "moveZ": 0, "aim": 0, "buttons": 0 } });
    assert_eq!(frames[149]["players"][seat], held);
}
