//! `kickback-server`: reads the flags, sets up logs and signals, and runs a [`Server`].

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, error::ErrorKind};
use kickback_server::{Config, LogFormat, Server, Shutdown};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

fn main() -> ExitCode {
    let config = Config::parse();
    if let Err(conflict) = config.check() {
        Config::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    match run(config) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run(config: Config) -> anyhow::Result<()> {
    start_logs(config.log_format)?;
    // A login shell allows 1,024 open files, and each player is one.
    rlimit::increase_nofile_limit(u64::MAX)?;
    let server = Server::bind(config)?;
    watch_signals(server.shutdown())?;
    writeln!(io::stdout(), "listening on {}", server.url().as_str().trim_end_matches('/'))?;
    Ok(server.run().await?)
}

/// Records of the `log` crate are left out on purpose: tungstenite's quote whole messages, and so
/// seat tokens.
fn start_logs(format: LogFormat) -> anyhow::Result<()> {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter.from_env_lossy());
    let logs = logs.with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    match format {
        LogFormat::Text => tracing::subscriber::set_global_default(logs.finish())?,
        LogFormat::Json => {
            tracing::subscriber::set_global_default(logs.json().flatten_event(true).finish())?;
        }
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "panicked")));
    Ok(())
}

/// SIGTERM lets matches finish. A second one, or Ctrl-C, does not.
#[cfg(unix)]
fn watch_signals(shutdown: Shutdown) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    tokio::spawn(async move {
        let twice = async {
            terminate.recv().await;
            shutdown.drain();
            terminate.recv().await
        };
        tokio::select! {
            _ = twice => {}
            _ = interrupt.recv() => {}
        }
        shutdown.stop();
    });
    Ok(())
}

#[cfg(windows)]
fn watch_signals(shutdown: Shutdown) -> io::Result<()> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    tokio::spawn(async move {
        interrupt.recv().await;
        shutdown.stop();
    });
    Ok(())
}
