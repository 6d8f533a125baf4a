//! bevy_ggrs keeps all that can still be loaded, and nothing else.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_ggrs::{GgrsComponentSnapshots, RollbackDespawned};
use kickback_netcode::{Game as _, State, Step};

use crate::sparks::{Fizzle, Game, LIFE, Settings, Spark};

fn strike(game: &mut Game) {
    game.step(&Step { inputs: vec![true; 2], events: Vec::new() });
}

#[test]
fn a_held_snapshot_outlasts_any_number_of_later_ones() {
    let mut game = Game::new(&Settings::default(), 1);
    (0..10).for_each(|_| strike(&mut game));
    let (hash, held) = (game.hash(), game.save());
    for _ in 0..600 {
        strike(&mut game);
        game.save();
    }
    assert_ne!(game.hash(), hash);
    game.load(held);
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_tick_can_be_saved_twice_and_loaded_twice() {
    let mut game = Game::new(&Settings::default(), 1);
    (0..10).for_each(|_| strike(&mut game));
    let hash = game.hash();
    for snapshot in [game.save(), game.save()] {
        (0..10).for_each(|_| strike(&mut game));
        game.save();
        game.load(snapshot);
        assert_eq!(game.hash(), hash);
    }
}

#[test]
fn what_no_snapshot_needs_is_dropped() {
    const HELD: usize = 20;
    let (mut game, mut held) = (Game::new(&Settings::default(), 1), VecDeque::new());
    for _ in 0..300 {
        strike(&mut game);
        held.truncate(HELD - 1);
        held.push_front(game.save());
    }
    game.with_world(|world| {
        let stack = world.resource::<GgrsComponentSnapshots<Spark>>();
        assert_eq!((0..=300).filter(|&frame| stack.peek(frame).is_some()).count(), HELD);
        let kept = world.query::<&RollbackDespawned>().iter(world).count();
        assert!((1..=HELD).contains(&kept), "{kept} despawned entities are kept");
        assert!(world.resource::<Messages<Fizzle>>().len() <= 4);
        assert!(world.removed::<Spark>().count() <= LIFE.into());
    });
}
