//! What the headless commands share: flags, the `--json` report and the exit status.
//!
//! With `--json` the last line of standard output is one JSON object, on failure too, when it has an
//! `error`. The exit status is 0 for success, 1 for a failed check or a refusal, 2 for wrong usage.

pub mod testing;

use std::{io::Write, process::ExitCode};

use serde::Serialize;
use serde_json::{Value, json};
use tracing_subscriber::EnvFilter;

/// The game's, so that the commands simulate as fast as it does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended, for people and for scripts.
pub struct Outcome {
    text: String,
    report: Value,
    error: Option<String>,
}

impl Outcome {
    /// A success: `text` for people, and `report`, a struct or map, for `--json`.
    pub fn new(text: impl Into<String>, report: &impl Serialize) -> Outcome {
        Outcome { text: text.into(), report: json!(report), error: None }
    }

    /// The same report, but a failure if there is an `error`.
    pub fn failed_if(self, error: Option<String>) -> Outcome {
        Outcome { error, ..self }
    }
}

/// Parses the flags, runs `command` and prints how it ended. `Args` must accept `--json`; flatten
/// [`JsonFlag`] into it.
pub fn run<Args: clap::Parser>(command: impl FnOnce(Args) -> anyhow::Result<Outcome>) -> ExitCode {
    // Read here, because it must also work when the other flags do not parse.
    let wants_json = std::env::args_os().any(|arg| arg == "--json");
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "off,kickback=warn".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();

    let args = Args::try_parse().unwrap_or_else(|usage| {
        if wants_json && usage.use_stderr() {
            let text = usage.to_string();
            print(json!({ "error": text.lines().next().unwrap_or_default().trim_start_matches("error: ") }));
        }
        usage.exit()
    });
    let failed = |error| Outcome::new("", &json!({})).failed_if(Some(format!("{error:#}")));
    let Outcome { text, mut report, error } = command(args).unwrap_or_else(failed);
    if !wants_json && !text.is_empty() {
        print(text);
    }
    if let Some(error) = &error {
        eprintln!("error: {error}");
        report["error"] = json!(error);
    }
    if wants_json {
        print(report);
    }
    ExitCode::from(u8::from(error.is_some()))
}

/// A reader that has gone, as `head` does, is no reason to panic.
fn print(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// The `--json` flag.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct JsonFlag {
    /// End with one line of JSON.
    #[arg(long, global = true)]
    pub json: bool,
}
