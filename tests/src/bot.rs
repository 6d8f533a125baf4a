//! A real `kickback-bot`, and its report.

use std::{collections::BTreeMap, process::Command};

use serde::Deserialize;

use crate::{Host, Process, program};

/// The bot's JSON report, read as a script would read it.
#[derive(Debug, Deserialize)]
#[expect(missing_docs, reason = "docs/commands.md describes the fields")]
pub struct Report {
    pub mode: String,
    pub seat: Option<u8>,
    pub tick: u32,
    pub hashes: BTreeMap<u32, String>,
    pub rollbacks: u32,
    pub stalls: u32,
    pub longest_stall_ms: u32,
    pub desyncs: u32,
    pub restarts: u32,
    pub join_ms: Option<u32>,
    pub links: Vec<String>,
    pub datagrams_sent: u64,
    pub error: Option<String>,
}

/// A running bot.
pub struct Bot(pub Process);

impl Bot {
    /// Starts one with these flags.
    pub fn start(host: &Host, server: &str, flags: &str) -> Bot {
        Bot(Process::start(&mut Bot::command(host, server, flags)))
    }

    /// The command that [`Bot::start`] runs, for a test that must add to it.
    pub fn command(host: &Host, server: &str, flags: &str) -> Command {
        let mut command = host.command(program("kickback-bot"));
        command.args(["--json", "--server", server]).args(flags.split_whitespace());
        if host.is_local() {
            command.arg("--no-webrtc");
        }
        command
    }

    /// Waits until it has played its first tick.
    pub fn wait_for_play(&mut self) {
        self.0.wait_for("Live in room");
    }

    /// Waits until it has played its first tick, and returns its seat.
    #[track_caller]
    pub fn wait_for_seat(&mut self) -> u8 {
        self.0.wait_for(", seat ").trim_end_matches('.').parse().expect("a seat's number")
    }

    /// Waits for it to end with this exit status.
    #[track_caller]
    pub fn finish(mut self, status: i32) -> Report {
        assert_eq!(self.0.wait(), Some(status), "{}", self.0.stderr());
        serde_json::from_str(self.0.stdout().lines().last().unwrap_or_default()).expect("a report")
    }
}

/// All have played at least `ticks`, and have equal hashes wherever two have one.
#[track_caller]
pub fn assert_agree(reports: &[Report], ticks: u32) {
    let longest = reports.iter().max_by_key(|report| report.tick).expect("some reports");
    for report in reports {
        assert!(
            report.tick >= ticks && report.hashes.len() as u32 == report.tick / 60,
            "{report:?}"
        );
        assert!(
            report.hashes.iter().zip(&longest.hashes).all(|(a, b)| a == b),
            "{report:?}\n{longest:?}"
        );
    }
}
