//! Promises that every platform and build computes the same match. One log of 10,000 ticks, with
//! spinning crates, every aim angle, bots and each kind of event, must give one committed hash.
//!
//! `tests/platforms.sh` runs this in release, on wasm32 and on aarch64. After changing a rule on
//! purpose, put the hash from the failure below, and run that script.

use kickback_protocol::Hex64;
use kickback_sim::{
    Arena, BotLevel, Buttons, EffectKind, Event, Input, SEATS, Settings, Step, World,
};

const GOLDEN: Hex64 = Hex64(0x5c33_eb6f_1dc6_de88);

/// Made from whole numbers alone, so that the log itself cannot differ between platforms.
fn entry(tick: u32) -> Step {
    let mut step = Step::default();
    for (input, seat) in step.inputs.iter_mut().zip(0_u32..) {
        let [move_x, move_z, ..] = (tick / 25 * 8 + seat).wrapping_mul(0x9e37_79b9).to_be_bytes();
        let kick = if tick % 60 == seat { Buttons::KICK.0 } else { 0 };
        let jump = if tick % 97 == seat { Buttons::JUMP.0 } else { 0 };
        *input = Input {
            move_x: move_x.cast_signed(),
            move_z: move_z.cast_signed(),
            aim: (tick / 60 + seat * 64) as u8,
            buttons: Buttons(kick | jump),
        };
    }
    let (people, bots) = SEATS.split_at(4);
    let bots = bots.iter().zip(BotLevel::ALL.iter().cycle());
    let bots = bots.map(|(&seat, &level)| Event::SeatAbsent(seat, level));
    step.events = match tick {
        0 => people.iter().map(|&seat| Event::SeatTaken(seat)).chain(bots).collect(),
        1500 => vec![Event::SeatFreed(SEATS[7])],
        5000 => vec![Event::Restart { score: [1, 2], clock: 100 }],
        _ => Vec::new(),
    };
    step
}

#[test]
fn one_log_gives_one_hash_everywhere() {
    let (mut hash, mut aims, mut fastest_spin) = (0_u64, [false; 256], 0.0_f32);
    for (arena, ticks) in [(Arena::Pitch, 10_000), (Arena::Table, 2_000), (Arena::Rubble, 1_000)] {
        let mut world = World::new(Settings::new(arena, 2));
        for step in (0..ticks).map(entry) {
            world.step(&step);
            // Every tick counts, because a kick-off forgets what came before it.
            hash = hash.rotate_left(7).wrapping_add(world.hash().0);
            let view = world.view();
            for (seat, input) in SEATS[..4].iter().zip(step.inputs) {
                let dashed = view.effects.iter().any(|e| e.kind == EffectKind::Dash(*seat));
                aims[usize::from(input.aim)] |= dashed;
            }
            let spin = view.bodies.last().map_or(0.0, |body| body.spin[0].abs());
            fastest_spin = fastest_spin.max(spin);
        }
    }
    assert!(aims.iter().all(|&used| used), "the log no longer dashes at every angle");
    assert!(fastest_spin > 3.0, "the log no longer spins a body");
    assert_eq!(Hex64(hash), GOLDEN);
}
