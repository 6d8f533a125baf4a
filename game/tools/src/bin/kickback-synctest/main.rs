//! `kickback-synctest`: bots or random inputs play under a ggrs SyncTest session, which rolls back
//! and re-simulates on every tick through the game's own save, load and step.

mod inputs;

use std::process::ExitCode;

use clap::{Parser, value_parser};
use indicatif::ProgressBar;
use inputs::{Inputs, Source};
use kickback_netcode::rollback::{Mismatch, SyncTest};
use kickback_protocol::{Arena, Event, Hex64, Seat, Settings, Step, Tick};
use kickback_sim::{EffectKind, Fault, Phase, World};
use kickback_tools::{JsonFlag, Outcome};
use serde::Serialize;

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
    /// What the seats press.
    #[arg(long, default_value = "bots", ignore_case = true)]
    inputs: Inputs,
    /// How many ticks to play. At a match's end the next one starts.
    #[arg(long, default_value_t = 3600)]
    ticks: u32,
    /// How many ticks each rollback goes back. ggrs compares nothing below 2.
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
    kickback_tools::run(|args: Args| {
        let mut report = Report::default();
        let progress = ProgressBar::new(args.ticks.into());
        let (mut seed, mut mismatch) = (args.seed, None);
        while report.ticks < args.ticks && mismatch.is_none() {
            mismatch = play_match(&args, seed, &mut report, &progress)?;
            seed = seed.wrapping_add(1);
        }
        progress.finish_and_clear();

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

fn play_match(
    args: &Args,
    seed: u64,
    report: &mut Report,
    progress: &ProgressBar,
) -> anyhow::Result<Option<Mismatch>> {
    let seats = &Seat::ALL[..args.players.into()];
    let mut world = World::new(Settings::new(args.arena, seed));
    // As in a match, the seats are taken in a tick of their own before the session starts.
    world.step(&Step {
        events: seats.iter().copied().map(Event::SeatTaken).collect(),
        ..Step::default()
    });
    args.fault.into_iter().for_each(|fault| world.plant(fault));
    let mut sources: Vec<_> =
        seats.iter().map(|&seat| Source::new(args.inputs, seat, seed)).collect();
    let mut view = world.view();
    let mut test = SyncTest::new(world, seats, args.check_distance)?;

    let mut mismatch = None;
    while report.ticks < args.ticks && view.status.phase != Phase::Over {
        let inputs: Vec<_> = sources.iter_mut().map(|source| source.next(&view)).collect();
        mismatch = test.tick(&inputs).err();
        if mismatch.is_some() {
            break;
        }
        view = test.world().view();
        report.ticks += 1;
        report.contacts += test.world().contacts();
        report.goals +=
            view.effects.iter().filter(|effect| matches!(effect.kind, EffectKind::Goal(_))).count();
        progress.inc(1);
    }
    report.rollbacks += test.rollbacks();
    report.hash = test.world().hash();
    Ok(mismatch)
}
