//! A client that is refused again and again cannot fill the host's disk.

use serde_json::Value;

use crate::{
    client::{Client, lobby},
    process::Server,
    shutdown::signal,
};

#[test]
fn a_flood_of_refusals_is_counted_rather_than_written() {
    const REFUSALS: u64 = 2000;
    let mut server = Server::start("--log-format json --max-connections-per-address 1");
    let member = Client::join(server.address, "FULL", &lobby());
    for _ in 0..REFUSALS {
        assert_eq!(server.get("/healthz").status, 429);
    }
    drop(member);
    signal(&server, "INT");
    assert!(server.child.wait().unwrap().success());

    let lines: Vec<Value> = server.log().lines().map(|line| line.parse().unwrap()).collect();
    let with = |message: &'static str| lines.iter().filter(move |line| line["message"] == message);
    let written = with("refused").count() as u64;
    let left_out: u64 = with("lines left out").map(|line| line["count"].as_u64().unwrap()).sum();
    assert_eq!(written + left_out, REFUSALS);
    // A busy machine may stretch the flood over several periods, of which the last may be short.
    assert!(written <= 200 * (with("lines left out").count() as u64 + 1), "{written} lines");
    assert_eq!(with("stopped").count(), 1);
}
