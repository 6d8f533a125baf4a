//! `kickback-bench replay`: how long the viewer waits for a file, and for a jump within it.

use std::path::PathBuf;

use anyhow::Context;
use kickback_command::Outcome;
use kickback_replay::Replay;
use serde_json::json;

use crate::timings::Timings;

/// Further back than one of the file's blocks reaches, so that each seek unpacks another.
const JUMP_TICKS: usize = 121;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, such as `kickback-bot --record` writes.
    file: PathBuf,
}

pub fn run(Args { file }: Args) -> anyhow::Result<Outcome> {
    let [mut opening, mut seeks] = <[Timings; 2]>::default();
    let replay = opening.time(|| Replay::open(&file));
    let mut replay = replay.with_context(|| file.display().to_string())?;
    let ticks = replay.info().ticks;
    for tick in (0..=ticks.0).rev().step_by(JUMP_TICKS) {
        seeks.time(|| replay.view(tick as f32))?;
    }
    let (open_us, seek) = (opening.total(), seeks.spread());
    let text = format!("opening {ticks} ticks: {open_us:.0} µs\none seek: {seek}");
    Ok(Outcome::new(text, &json!({ "ticks": ticks, "open_us": open_us, "seek_us": seek })))
}
