//! `--headless`: a native player for scripts. It stands still, and prints what it has confirmed.

use std::{
    error::Error,
    io::{self, Write},
    thread,
    time::Duration,
};

use kickback_netcode::{Connection, Stage};
use kickback_sumo::Sumo;
use serde_json::json;

const LINE_INTERVAL: Duration = Duration::from_millis(100);

/// Prints lines of `{"state": …, "report": …}` until the match is over.
pub fn run(connection: &Connection<Sumo>) -> Result<(), Box<dyn Error>> {
    loop {
        let stage = connection.stage();
        if let Some(picture) = connection.picture() {
            let report = connection.with(|client| client.report());
            writeln!(io::stdout(), "{}", json!({ "state": *picture.confirmed, "report": report }))?;
        }
        match stage {
            Stage::Over(_) => return Ok(()),
            Stage::Failed(failure) => return Err(failure.into()),
            _ => thread::sleep(LINE_INTERVAL),
        }
    }
}
