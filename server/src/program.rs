//! A whole server program: it reads the flags, sets up logs and signals, and runs a [`Server`].

use std::{
    io::{self, Write},
    process::ExitCode,
};

use kickback_protocol::Game;

use crate::{Config, Logs, Server, Shutdown};

/// All that a game's server has to call from its own `main`. `docs/hosting.md` has the flags.
pub fn main<G: Game>() -> ExitCode {
    let config = Config::read::<G>().unwrap_or_else(|error| error.exit());
    match run::<G>(config) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run<G: Game>(config: Config) -> anyhow::Result<()> {
    let _logs = Logs::start(config.log_format)?;
    // A login shell allows 1,024 open files, and each player is one.
    rlimit::increase_nofile_limit(u64::MAX)?;
    let server = Server::<G>::bind(config)?;
    watch_signals(server.shutdown())?;
    writeln!(io::stdout(), "listening on {}", server.url().as_str().trim_end_matches('/'))?;
    Ok(server.run().await?)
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
