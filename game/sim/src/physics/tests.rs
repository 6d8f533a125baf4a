//! No arena has a joint. These tests promise that one could: a world with joints rolls back exactly.

use rapier3d::prelude::{SphericalJointBuilder, Vector};

use super::Physics;
use crate::{
    Arena, Body, Role,
    arena::Layout,
    dice::{Dice, Stream},
};

const TICKS: u32 = 120;
const TICKS_PER_THROW: u32 = 20;
const ROLLBACK_TICKS: u32 = 4;

/// The pitch at rest, with each crate tied to its neighbour.
#[derive(Clone)]
struct Tied {
    physics: Physics,
    crates: Vec<usize>,
}

impl Tied {
    fn new() -> Tied {
        let layout = Layout::new(Arena::Pitch, 1);
        let mut physics = Physics::new(&layout);
        let parts = &layout.scene.moving;
        let crates: Vec<_> = (0..parts.len()).filter(|&at| parts[at].role == Role::Crate).collect();
        for &[first, second] in crates.as_chunks().0 {
            let half =
                (physics.body(second).translation() - physics.body(first).translation()) / 2.0;
            let joint = SphericalJointBuilder::new().local_anchor1(half).local_anchor2(-half);
            physics.joints.insert(physics.handles[first], physics.handles[second], joint, true);
        }
        physics.settle();
        Tied { physics, crates }
    }

    /// Now and then throws a crate, which wakes its joint. `seed` stands for a player's inputs.
    fn play(&mut self, seed: u64, tick: u32) -> Vec<Body> {
        if tick.is_multiple_of(TICKS_PER_THROW) {
            let mut dice = Dice::new(seed << 32 | u64::from(tick), Stream::Fault);
            let thrown = self.crates[dice.below(self.crates.len() as u32) as usize];
            let velocity = Vector::new(dice.within(10.0), 10.0, dice.within(10.0));
            self.physics.body_mut(thrown).set_linvel(velocity, true);
        }
        assert!(self.physics.step().is_empty(), "a body is no longer finite");
        self.physics.states().collect()
    }
}

#[test]
fn joints_hold_their_bodies_together() {
    let mut tied = Tied::new();
    let [first, second] = [tied.crates[0], tied.crates[1]];
    let apart = |physics: &Physics| {
        physics.body(first).translation().distance(physics.body(second).translation())
    };
    let (length, home) = (apart(&tied.physics), tied.physics.body(first).translation());
    tied.physics.body_mut(second).set_linvel(Vector::Y * 20.0, true);
    for tick in 0..30 {
        tied.physics.step();
        assert!(apart(&tied.physics) < length + 0.1, "tick {tick}");
    }
    assert!(tied.physics.body(first).translation() != home, "the first was not pulled along");
}

#[test]
fn a_world_with_joints_is_the_same_after_every_wrong_prediction() {
    let start = Tied::new();
    for seed in 1..=6 {
        let mut straight = start.clone();
        let expected: Vec<_> = (0..TICKS).map(|tick| straight.play(seed, tick)).collect();
        let mut world = start.clone();
        for (tick, expected) in (0..).zip(expected) {
            let snapshot = world.clone();
            for ahead in 0..ROLLBACK_TICKS {
                world.play(0, tick + ahead);
            }
            world.clone_from(&snapshot);
            assert!(world.play(seed, tick) == expected, "seed {seed}, tick {tick}");
        }
    }
}
