//! Chaos, with presses that all differ, so that each is followed into the log.
//!
//! `CHAOS_SEEDS=0..2000 cargo test --test netcode chaos` runs other seeds.

use std::collections::BTreeSet;

use kickback_netcode::testing::{Chaos, ChaosInputs, Ending, chaos};
use kickback_toy::{Input, Toy};
use rand::RngExt;
use rand_pcg::Pcg32;

/// Seeds that once found a fault, with nothing planted.
const REGRESSIONS: [u64; 14] = [5, 6, 10, 14, 15, 21, 33, 34, 36, 37, 51, 53, 73, 109];
/// Seeds that once found a fault with what they plant.
const PLANTED_REGRESSIONS: [u64; 3] = [242, 326, 446];

/// Those that `CHAOS_SEEDS` names, or else the usual ones.
fn seeds(usual: impl Iterator<Item = u64>) -> BTreeSet<u64> {
    let Ok(text) = std::env::var("CHAOS_SEEDS") else { return usual.collect() };
    let (first, end) = text.split_once("..").expect("CHAOS_SEEDS looks like 0..500");
    (first.parse().unwrap()..end.parse().unwrap()).collect()
}

#[test]
fn play_survives_chaos() {
    let seeds = seeds((0..36).chain(REGRESSIONS).chain(PLANTED_REGRESSIONS));
    let fails = |&seed: &u64| std::panic::catch_unwind(|| run(seed)).is_err();
    let failed: Vec<u64> = seeds.into_iter().filter(fails).collect();
    assert_eq!(failed, [0; 0], "these seeds failed");
}

#[test]
fn play_survives_chaos_at_the_lowest_tick_rate() {
    chaos::<Toy<20>>(seeds(100..112));
}

#[test]
fn play_survives_chaos_with_64_seats() {
    chaos::<Toy<30, 64, 3600>>(seeds(100..105));
}

fn run(seed: u64) {
    let mut chaos = Chaos::<Toy>::new(seed);
    chaos.mischief &= !REGRESSIONS.contains(&seed);
    chaos.corrupt = Some(Toy::corrupt);
    chaos.inputs = Box::new(Numbered(0));
    assert_eq!(chaos.run(), Ending::Playing);
}

/// Each press carries its number, in the aim and the upper bits of the buttons.
struct Numbered(u16);

impl ChaosInputs<Toy> for Numbered {
    fn held(&mut self, random: &mut Pcg32) -> Input {
        let mut axis = || (random.random_range(-1.0..1.0_f32) * 127.0) as i8;
        Input::moving(axis(), axis())
    }

    fn press(&mut self, random: &mut Pcg32) -> Input {
        let [aim, high] = self.0.to_le_bytes();
        self.0 += 1;
        Input { aim, buttons: high << 2 | random.random_range(1..=3), ..Input::NEUTRAL }
    }
}
