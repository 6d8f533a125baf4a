//! The example client, which shares no code with the game, against the real server.

use std::{process::Command, time::Instant};

use kickback_tests::{Bot, Host, Process, Server, program};
use serde_json::{Value, json};

#[test]
fn it_is_matched_with_a_real_player_and_gets_30_json_frames_a_second() {
    let server = Server::start(&Host::local(), "");
    let _opponent = Bot::start(&Host::local(), &server.url, "--seconds 10");
    let mut example = Command::new(program("examples/json_client"));
    let mut example = Process::start(example.args([&server.url.replace("http", "ws"), "150"]));
    let seat: usize = example.wait_for("player ")[..1].parse().unwrap();
    let started = Instant::now();
    assert_eq!(example.wait(), Some(0), "{}", example.stderr());
    let rate = 150.0 / started.elapsed().as_secs_f32();
    assert!((27.0..33.0).contains(&rate), "{rate} frames a second");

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
