//! A real `kickback-server`.

use crate::{Host, Process, program};

/// A running server.
pub struct Server {
    /// The process; its standard error is the log.
    pub process: Process,
    /// What `--server` takes.
    pub url: String,
}

impl Server {
    /// Starts one with these flags, on a free loopback port unless they say `--listen`.
    pub fn start(host: &Host, flags: &str) -> Server {
        let mut command = host.command(program("kickback-server"));
        let mut process = Process::start(
            command.args(flags.split_whitespace()).env("KICKBACK_LISTEN", "127.0.0.1:0"),
        );
        let url = process.wait_for("listening on ");
        Server { process, url }
    }
}
