//! No arena has a joint. These tests promise that one could: a world with joints rolls back exactly.

use kickback_protocol::Arena;
use rapier3d::prelude::{SphericalJointBuilder, Vector};

use super::Physics;
use crate::{
    Body, Role,
    arena::Layout,
    dice::{Dice, Stream},
};

const TICKS: usize = 150;
const ROLLBACK_TICKS: usize = 4;

/// The pitch with its crates chained together, and the crates' indices.
fn chained(seed: u64) -> (Physics, Vec<usize>) {
    let layout = Layout::new(Arena::Pitch, seed);
    let mut physics = Physics::new(&layout);
    let parts = &layout.scene.moving;
    let crates: Vec<_> = (0..parts.len()).filter(|&at| parts[at].role == Role::Crate).collect();
    for &[first, second] in crates.array_windows() {
        let apart = physics.body(second).translation() - physics.body(first).translation();
        let joint =
            SphericalJointBuilder::new().local_anchor1(apart / 2.0).local_anchor2(-apart / 2.0);
        physics.joints.insert(physics.handles[first], physics.handles[second], joint, true);
    }
    (physics, crates)
}

/// Now and then throws a crate, as a player's dash would.
fn play(physics: &mut Physics, crates: &[usize], tick: usize) -> Vec<Body> {
    if tick.is_multiple_of(30) {
        let mut dice = Dice::new(tick as u64, Stream::Fault);
        let body = physics.body_mut(crates[dice.below(crates.len() as u32) as usize]);
        body.set_linvel(Vector::new(dice.within(20.0), 10.0, dice.within(20.0)), true);
    }
    assert!(physics.step().is_empty(), "a body is no longer finite");
    physics.states().collect()
}

#[test]
fn a_world_with_joints_is_the_same_after_every_rollback() {
    for seed in 1..=6 {
        let (mut physics, crates) = chained(seed);
        let mut straight = physics.clone();
        let expected: Vec<_> = (0..TICKS).map(|tick| play(&mut straight, &crates, tick)).collect();

        let mut loose = Physics::new(&Layout::new(Arena::Pitch, seed));
        assert!(play(&mut loose, &crates, 0) != expected[0], "the joints hold nothing");

        for tick in 0..TICKS {
            let snapshot = physics.clone();
            // A wrong prediction, which moves other crates, and a world without joints beside it.
            for _ in 0..ROLLBACK_TICKS {
                play(&mut physics, &crates, 30 * tick);
            }
            loose.step();
            physics.clone_from(&snapshot);
            assert!(
                play(&mut physics, &crates, tick) == expected[tick],
                "seed {seed}, tick {tick}"
            );
        }
    }
}
