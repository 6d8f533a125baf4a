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
        Server::start_at(host, "127.0.0.1", flags)
    }

    pub(crate) fn start_at(host: &Host, ip: &str, flags: &str) -> Server {
        let mut command = host.command(program("kickback-server"));
        let mut process = Process::start(
            command.args(flags.split_whitespace()).env("KICKBACK_LISTEN", format!("{ip}:0")),
        );
        let url = process.wait_for("listening on ");
        Server { process, url }
    }

    /// What `--listen` takes, to start another in its place.
    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }
}
