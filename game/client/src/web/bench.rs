//! Benchmarks that `npm run bench` runs inside the browser. All times are in microseconds.

use std::hint::black_box;

use kickback_netcode::testing::Rehearsal;
use kickback_protocol::Simulation;
use kickback_replay::Replay;
use kickback_sim::{Input, Step, World};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// By then a new pile has fallen, and is being stirred.
const SETTLING_TICKS: u32 = 240;
/// Its multiples, taken round, jump all over a replay.
const GOLDEN_SECTION: f32 = 0.618_034;

/// Times `rounds` rollbacks of `depth` ticks, on a pile of `bodies`.
#[wasm_bindgen(js_name = timeRollbacks)]
pub fn time_rollbacks(bodies: u16, depth: u8, rounds: u32) -> Vec<f64> {
    let mut world = World::pile(bodies.into(), 1);
    for _ in 0..SETTLING_TICKS {
        world.step(&Step::default());
    }
    let mut rehearsal = Rehearsal::new(Simulation::new(world), depth.into(), Input::NUDGES);
    (0..rounds).map(|_| time(|| rehearsal.roll_back()).1).collect()
}

/// Times the opening of a replay, and then each of `seeks` seeks in it.
#[wasm_bindgen(js_name = timeReplay)]
pub fn time_replay(file: &[u8], seeks: u32) -> Result<Vec<f64>, JsError> {
    let (replay, opening) = time(|| Replay::from_bytes(file));
    let (mut replay, mut times) = (replay?, vec![opening]);
    for seek in 1..=seeks {
        let tick = (seek as f32 * GOLDEN_SECTION).fract() * replay.info().ticks.0 as f32;
        let (view, took) = time(|| replay.view(tick));
        times.push(view.map(|_| took)?);
    }
    Ok(times)
}

fn time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let outcome = black_box(work());
    (outcome, start.elapsed().as_secs_f64() * 1e6)
}
