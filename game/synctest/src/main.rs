//! `kickback-synctest`: bots, random inputs or a replay play under the netcode's SyncTest, which rolls
//! back and re-simulates on every tick through the game's own save, load and step.

mod inputs;

use std::{path::Path, process::ExitCode};

use anyhow::Context;
use clap::{Parser, value_parser};
use indicatif::ProgressBar;
use inputs::{Inputs, Maker, Source};
use kickback_command::{JsonFlag, Outcome};
use kickback_netcode::testing::synctest::{Mismatch, SyncTest};
use kickback_protocol::{Hex64, Simulation, Tick};
use kickback_replay::Replay;
use kickback_sim::{Arena, EffectKind, Event, Fault, Phase, SEATS, Settings, Step, View, World};
use serde::Serialize;

/// How many ticks bots or random inputs play, unless `--ticks` says.
const DEFAULT_TICKS: u32 = 3600;

/// Checks that the simulation gives the same result after a rollback.
#[derive(Parser)]
#[command(name = "kickback-synctest", version)]
struct Args {
    /// pitch, table or rubble.
    #[arg(long, default_value_t)]
    arena: Arena,
    /// How many seats play.
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..=8))]
    players: u8,
    /// What the seats press: bots, random, or a replay, which brings its own arena, seats and seed.
    #[arg(long, default_value = "bots", value_name = "bots|random|FILE", value_parser = Inputs::parse)]
    inputs: Inputs,
    /// How many ticks to play. At a match's end the next one starts [default: 3600, or all of a replay]
    #[arg(long)]
    ticks: Option<u32>,
    /// How many ticks each rollback goes back. It takes 2 or more to pass.
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(0..=100))]
    check_distance: u32,
    /// The first match's seed, which also decides the inputs.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Plant a bug: unsaved-field, unsaved-rng or unordered-map.
    #[arg(long)]
    fault: Option<Fault>,
    #[command(flatten)]
    json: JsonFlag,
}

#[derive(Default, Serialize)]
struct Report {
    ticks: u32,
    rollbacks: u32,
    contacts: usize,
    goals: usize,
    hash: Hex64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mismatch_tick: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    differs: Option<String>,
}

fn main() -> ExitCode {
    kickback_command::run(|args: Args| {
        let mut report = Report::default();
        let mismatch = match &args.inputs {
            Inputs::Made(maker) => play_matches(&args, *maker, &mut report),
            Inputs::Replay(path) => {
                play_replay(&args, path, &mut report).with_context(|| path.display().to_string())?
            }
        };

        let error = match &mismatch {
            Some(mismatch) => Some(mismatch.to_string()),
            None if report.rollbacks == 0 || args.check_distance < 2 => Some(
                "no re-simulated tick was compared; use a check distance of 2 or more, and more ticks than that".into(),
            ),
            None if report.contacts == 0 => Some("nothing touched anything, so this proves nothing".into()),
            None => None,
        };
        (report.mismatch_tick, report.differs) =
            mismatch.map(|found| (found.tick, found.differs)).unzip();
        let Report { ticks, rollbacks, contacts, goals, hash, .. } = report;
        let text = format!(
            "{ticks} ticks, {rollbacks} rollbacks, {contacts} contacts, {goals} goals, hash {hash}"
        );
        Ok(Outcome::new(text, &report).failed_if(error))
    })
}

fn play_matches(args: &Args, maker: Maker, report: &mut Report) -> Option<Mismatch> {
    let (ticks, seats) = (args.ticks.unwrap_or(DEFAULT_TICKS), &SEATS[..args.players.into()]);
    let (progress, mut seed, mut mismatch) = (ProgressBar::new(ticks.into()), args.seed, None);
    while report.ticks < ticks && mismatch.is_none() {
        let mut simulation = Simulation::new(World::new(Settings::new(args.arena, seed)));
        // As in a match, the seats are taken in a tick of their own before the session starts.
        let events = seats.iter().copied().map(Event::SeatTaken).collect();
        simulation.step(&Step { events, ..Step::default() });
        let mut sources = Vec::from_iter(seats.iter().map(|&seat| Source::new(maker, seat, seed)));
        let next_step = |view: &View| {
            let mut step = Step::default();
            for (input, source) in step.inputs.iter_mut().zip(&mut sources) {
                *input = source.next(view);
            }
            (view.status.phase != Phase::Over).then_some(step)
        };
        mismatch = play(args, simulation, next_step, ticks, report, &progress).err();
        seed = seed.wrapping_add(1);
    }
    progress.finish_and_clear();
    mismatch
}

fn play_replay(args: &Args, path: &Path, report: &mut Report) -> anyhow::Result<Option<Mismatch>> {
    let replay = Replay::open(path)?;
    let simulation = Simulation::new(World::new(replay.settings()?));
    let (ticks, mut steps) =
        (args.ticks.unwrap_or(replay.info().ticks.0), replay.steps()?.into_iter());
    let progress = ProgressBar::new(ticks.into());
    let mismatch = play(args, simulation, |_| steps.next(), ticks, report, &progress).err();
    progress.finish_and_clear();
    Ok(mismatch)
}

/// Plays one match, until there is no next step or the report has `ticks`.
fn play(
    args: &Args,
    mut simulation: Simulation<World>,
    mut next_step: impl FnMut(&View) -> Option<Step>,
    ticks: u32,
    report: &mut Report,
    progress: &ProgressBar,
) -> Result<(), Mismatch> {
    if let Some(fault) = args.fault {
        simulation.game.plant(fault);
    }
    let (mut view, mut checked) = (simulation.game.view(), Ok(()));
    let mut test = SyncTest::new(simulation, args.check_distance);
    while report.ticks < ticks
        && let Some(step) = next_step(&view)
    {
        checked = test.step(step);
        if checked.is_err() {
            break;
        }
        let world = &test.simulation().game;
        view = world.view();
        report.ticks += 1;
        report.contacts += world.contacts();
        report.goals +=
            view.effects.iter().filter(|effect| matches!(effect.kind, EffectKind::Goal(_))).count();
        progress.inc(1);
    }
    report.rollbacks += test.rollbacks();
    report.hash = test.simulation().game.hash();
    checked
}
