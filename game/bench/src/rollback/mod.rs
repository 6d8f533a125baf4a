//! `kickback-bench rollback`: the game's rollback path on a stirred pile, beside bare rapier steps
//! of the same world and the stock recipe on the same scene.

mod stock;

use clap::value_parser;
use indicatif::ProgressIterator;
use kickback_command::Outcome;
use kickback_netcode::testing::Rehearsal;
use kickback_protocol::Simulation;
use kickback_sim::{Input, Step, World};
use serde_json::json;

use self::stock::Stock;
use crate::timings::Timings;

/// The pile has landed and is being stirred by then.
const WARM_UP_TICKS: u32 = 240;
/// The three take turns, so that a busy moment of the machine hits all alike, but not so often that
/// each finds the caches cold.
const ROUNDS_PER_TURN: u32 = 50;

#[derive(clap::Args)]
pub struct Args {
    /// How many crates and balls are in the pile.
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=10_000))]
    bodies: u32,
    /// How many ticks each rollback simulates.
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(2..=100))]
    depth: u32,
    /// The pile's seed.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many rollbacks to time, in fifties.
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=100))]
    turns: u32,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut world = World::pile(args.bodies as usize, args.seed);
    let mut stock = Stock::new(&world.view(), WARM_UP_TICKS, args.depth)?;
    (0..WARM_UP_TICKS).for_each(|_| world.step(&Step::default()));
    let mut ours = Rehearsal::new(Simulation::new(world.clone()), args.depth, Input::NUDGES);

    let [mut ours_times, mut step_times, mut stock_times] = <[Timings; 3]>::default();
    let (mut awake, mut stock_awake) = (0, 0);
    for _ in (0..args.turns).progress() {
        for _ in 0..ROUNDS_PER_TURN {
            let simulated = ours_times.time(|| ours.roll_back());
            anyhow::ensure!(simulated == args.depth, "a rollback simulated {simulated} ticks");
        }
        (0..ROUNDS_PER_TURN).for_each(|_| step_times.time(|| world.step_bare()));
        (0..ROUNDS_PER_TURN).try_for_each(|_| stock_times.time(|| stock.roll_back()))?;
        awake += ours.game().awake_bodies();
        stock_awake += stock.awake_bodies();
    }

    let (ours, stock) = (ours_times.spread(), stock_times.spread());
    let floor = step_times.spread().mean * f64::from(args.depth);
    let [awake, stock_awake] = [awake, stock_awake].map(|sum| sum / args.turns as usize);
    let text = format!(
        "a rollback of {} ticks with {awake} bodies awake ({stock_awake} in the stock world)\n\
         ours   {ours}\nfloor  {floor:.0} µs; ours takes {:.2}x that\nstock  {stock}; ours is {:.2}x as fast",
        args.depth,
        ours.mean / floor,
        stock.mean / ours.mean,
    );
    let report = json!({
        "ours_us": ours.mean, "ours_p99_us": ours.p99, "ours_worst_us": ours.worst, "floor_us": floor,
        "stock_us": stock.mean, "awake_bodies": awake, "stock_awake_bodies": stock_awake,
    });
    Ok(Outcome::new(text, &report))
}
