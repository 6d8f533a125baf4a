//! `kickback-bench`: measures the game's own code beside the floor that it cannot beat.

mod play;
mod relay;
mod replay;
mod rollback;
mod timings;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use kickback_command::{JsonFlag, Outcome};

/// Measures Kickback beside its floors
#[derive(Parser)]
#[command(name = "kickback-bench", version)]
struct Args {
    #[command(subcommand)]
    bench: Bench,
    #[command(flatten)]
    json: JsonFlag,
}

#[derive(Subcommand)]
enum Bench {
    /// A rollback through the game's own path, beside bare physics steps and the stock recipe
    Rollback(rollback::Args),
    /// What a match of bots costs one player, and how long its log takes to simulate again
    Play(play::Args),
    /// How long a replay file takes to open, and to seek in
    Replay(replay::Args),
    /// The server's CPU, memory and punctuality for each player, beside a bare WebSocket loop
    Relay(relay::Args),
    /// How punctual frames are while the referee simulates many disputed matches
    Disputes(relay::disputes::Args),
    /// Constant churn on a server, which must end with no rooms and flat memory
    Soak(relay::soak::Args),
    /// One of the processes that `relay`, `disputes` and `soak` measure
    #[command(hide = true)]
    Subject(relay::subject::Args),
}

fn main() -> ExitCode {
    kickback_command::run(|args: Args| match args.bench {
        Bench::Rollback(args) => rollback::run(args),
        Bench::Play(args) => play::run(args),
        Bench::Replay(args) => replay::run(args),
        Bench::Relay(args) => relay::run(args),
        Bench::Disputes(args) => relay::disputes::run(args),
        Bench::Soak(args) => relay::soak::run(args),
        Bench::Subject(args) => relay::subject::run(args).map(|()| Outcome::new("", &())),
    })
}
