//! `kickback-replay`: describes, verifies and compares replays and desync reports.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use indicatif::ProgressBar;
use kickback_command::{JsonFlag, Outcome};
use kickback_protocol::Tick;
use kickback_replay::{Ending, Info, Mismatch, Replay, ScoredGoal};
use kickback_sim::{FINGERPRINT, Goal, TICKS_PER_SECOND, Team};
use serde::Serialize;
use serde_json::json;

/// Reads Kickback's replays and desync reports.
#[derive(Parser)]
#[command(name = "kickback-replay", version)]
struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    json: JsonFlag,
}

#[derive(Subcommand)]
enum Command {
    /// Describe a file.
    Info { file: PathBuf },
    /// Re-simulate a file's log, and check its hashes and poses against that.
    Verify { file: PathBuf },
    /// Name the first tick, body and field in which two files differ.
    Diff { first: PathBuf, second: PathBuf },
}

/// A report with a mismatch in it, under the names that SyncTest uses.
#[derive(Serialize)]
struct Check<'a> {
    #[serde(flatten)]
    report: serde_json::Value,
    #[serde(flatten)]
    mismatch: Found<'a>,
}

#[derive(Serialize)]
struct Found<'a> {
    mismatch_tick: Tick,
    or_earlier: bool,
    differs: String,
    #[serde(flatten)]
    parts: &'a kickback_sim::Difference,
}

fn main() -> ExitCode {
    kickback_command::run(|args: Args| match args.command {
        Command::Info { file } => info(&file),
        Command::Verify { file } => verify(&file),
        Command::Diff { first, second } => diff(&first, &second),
    })
}

fn open(path: &Path) -> Result<Replay> {
    Replay::open(path).with_context(|| path.display().to_string())
}

fn info(path: &Path) -> Result<Outcome> {
    let mut replay = open(path)?;
    let goals = replay.goals().with_context(|| path.display().to_string())?;
    let info = replay.info();
    let Info { arena, mode, seed, match_id, platform, fingerprint, ticks, ending, .. } = info;
    let rules = if *fingerprint == FINGERPRINT { "this build's" } else { "not this build's" };
    let mut lines = vec![
        format!("match     {match_id}: {arena}, {mode}, seed {seed}"),
        format!("recorded  on {platform}"),
        format!("rules     {fingerprint} ({rules})"),
        format!("length    {} ({ticks} ticks), {ending}", minutes(ticks.0)),
    ];
    lines.push(match info.desync {
        Some(tick) => format!("desync    found at tick {tick}"),
        None => format!("score     Blue {}, Orange {}", info.score[0], info.score[1]),
    });
    let players = info.players.iter();
    lines.extend(
        players.map(|(seat, name)| format!("seat {seat}    {name} ({:?})", Team::of(*seat))),
    );
    lines.extend(goals.iter().map(describe_goal));
    let mut report = json!(info);
    report["goals"] = json!(goals);
    Ok(Outcome::new(lines.join("\n"), &report).failed_if(damage(path, info)))
}

fn describe_goal(scored: &ScoredGoal) -> String {
    let Goal { team, scorer, .. } = scored.goal;
    let by = scorer.map_or(String::new(), |seat| {
        let name = match &scored.name {
            Some(name) => name.to_string(),
            None if scored.bot => format!("the bot in seat {seat}"),
            None => format!("seat {seat}"),
        };
        format!(", {} {name}", if Team::of(seat) == team { "by" } else { "own goal by" })
    });
    format!("goal      {} {team:?}{by}", minutes(scored.clock))
}

fn verify(path: &Path) -> Result<Outcome> {
    let mut replay = open(path)?;
    let progress = ProgressBar::new(replay.info().ticks.0.into());
    let verified = replay.verify(|tick| progress.set_position(tick.0.into()));
    progress.finish_and_clear();
    let verified = verified.with_context(|| path.display().to_string())?;
    let info @ Info { ticks, ending, platform, fingerprint, .. } = replay.info();
    let (hashes, same_rules) = (verified.hashes, *fingerprint == FINGERPRINT);
    let report =
        json!({ "ticks": ticks, "hashes": hashes, "ending": ending, "same_rules": same_rules });
    let mut text = format!("verified {ticks} ticks and {hashes} hashes; {ending}");
    let mut cause = String::new();
    if !same_rules {
        let rules =
            format!("recorded under other rules ({fingerprint}; this build has {FINGERPRINT})");
        text += &format!("\nit was {rules}, which play this match the same");
        cause = format!("; it was {rules}, so the file need not be at fault");
    }
    let sides = [format!("{} ({platform})", path.display()), "re-simulated here".to_owned()];
    Ok(match verified.mismatch {
        Some(mismatch) => mismatched(report, &mismatch, sides, &cause),
        None => Outcome::new(text, &report).failed_if(damage(path, info)),
    })
}

fn diff(first_path: &Path, second_path: &Path) -> Result<Outcome> {
    let (mut first, mut second) = (open(first_path)?, open(second_path)?);
    let comparison = first.diff(&mut second)?;
    let files = [(first_path, first.info()), (second_path, second.info())];
    let report = json!({
        "shared_ticks": comparison.shared_ticks,
        "platforms": files.map(|(_, info)| &info.platform),
        "fingerprints": files.map(|(_, info)| info.fingerprint),
    });
    let text = format!("the files agree on the {} ticks that they share", comparison.shared_ticks);
    let sides = files.map(|(path, Info { platform, fingerprint, .. })| {
        format!("{} ({platform}, rules {fingerprint})", path.display())
    });
    let damage = files.into_iter().find_map(|(path, info)| damage(path, info));
    Ok(match comparison.mismatch {
        Some(mismatch) => mismatched(report, &mismatch, sides, ""),
        None => Outcome::new(text, &report).failed_if(damage),
    })
}

/// A failure that gives the value on each of `sides`, and whose message ends with `remark`.
fn mismatched(
    report: serde_json::Value,
    mismatch: &Mismatch,
    sides: [String; 2],
    remark: &str,
) -> Outcome {
    let Mismatch { tick, or_earlier, ref differs } = *mismatch;
    let values = differs.values.iter().zip(sides).map(|(value, side)| format!("{side}: {value}"));
    let when = if or_earlier { " or earlier" } else { "" };
    let found =
        Found { mismatch_tick: tick, or_earlier, differs: differs.to_string(), parts: differs };
    Outcome::new(values.collect::<Vec<_>>().join("\n"), &Check { report, mismatch: found })
        .failed_if(Some(format!("mismatch at tick {tick}{when}: {differs}{remark}")))
}

/// A damaged file fails any command, even if all is well up to the damage. A cut-off one does not.
fn damage(path: &Path, info: &Info) -> Option<String> {
    let damaged = matches!(info.ending, Ending::Damaged { .. });
    damaged.then(|| format!("{}: this replay is {}", path.display(), info.ending))
}

/// Rounded up, as the game's screens do.
fn minutes(ticks: u32) -> String {
    let seconds = ticks.div_ceil(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
