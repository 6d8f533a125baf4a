//! SyncTest passes a sound game, and names the field in one that is not.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use kickback_netcode::{
    Game, Hex64, Seat, Step, Tick,
    testing::{RandomInputs, synctest},
};
use kickback_toy::{Input, Settings, Toy};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Orders {
    shielding: bool,
    order: Option<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Order {
    Move { to: (i16, i16) },
    Build,
    Fire(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Map {
    /// A second bug, in `new`.
    remembers_games: bool,
}

/// Its bug shows only when a player fires from behind a shield.
#[derive(Clone, Debug, Default, Serialize)]
struct Siege {
    towers: [Tower; 2],
    /// A snapshot shares it, and so does not take it back.
    #[serde(skip)]
    shots: Arc<AtomicU32>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Tower {
    heat: u32,
}

impl Game for Siege {
    type Settings = Map;
    type Input = Orders;
    type Score = ();
    type StandIn = ();
    const NAME: &str = "siege";
    const FINGERPRINT: Hex64 = Hex64(1);
    const SEATS: usize = 2;

    fn new(map: &Map, _: u64) -> Siege {
        static GAMES: AtomicU32 = AtomicU32::new(0);
        let mut siege = Siege::default();
        if map.remembers_games {
            siege.towers[0].heat = GAMES.fetch_add(1, Ordering::Relaxed);
        }
        siege
    }

    fn step(&mut self, step: &Step<Siege>) {
        if let Orders { shielding: true, order: Some(Order::Fire(_)) } = step.inputs[1] {
            self.towers[1].heat = self.shots.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn score(&self) {}

    fn is_over(&self) -> bool {
        false
    }

    fn with_press(held: Orders, press: Orders) -> Orders {
        Orders { order: press.order, ..held }
    }
}

#[test]
fn a_script_finds_the_tick_and_the_field() {
    let fire = Orders { shielding: true, order: Some(Order::Fire(0)) };
    let script = |tick, _, _: &Siege| if tick == Tick(50) { fire } else { Orders::default() };
    let mismatch = synctest::scripted(&Map::default(), 1, 100, script).unwrap_err();
    assert_eq!((mismatch.tick, &*mismatch.differs), (Tick(51), "towers[1].heat: 0 against 1"));
    assert!(synctest::scripted(&Map::default(), 1, 50, script).is_ok());
}

#[test]
fn random_inputs_reach_a_rule_that_takes_two_things_at_once() {
    for seed in 0..10 {
        let mismatch = synctest::random::<Siege>(&Map::default(), seed, 10_000).unwrap_err();
        assert!(mismatch.differs.starts_with("towers[1].heat"), "{mismatch}");
    }
}

#[test]
fn random_inputs_follow_from_their_seed() {
    let inputs = |seed| {
        let mut player = RandomInputs::<Toy>::new(seed);
        Vec::from_iter((0..600).map(|_| player.for_tick()))
    };
    assert_eq!(inputs(1), inputs(1));
    assert_ne!(inputs(1), inputs(2));
}

#[test]
fn a_sound_game_passes_and_is_really_played() {
    let script =
        |_, seat: Seat, _: &Toy| if seat == Seat(1) { Input::KICK } else { Input::NEUTRAL };
    assert_eq!(synctest::scripted(&Settings::default(), 1, 280, script).unwrap().score(), [0, 10]);
    assert_ne!(synctest::random::<Toy>(&Settings::default(), 1, 2000).unwrap().score(), [0, 0]);
}

#[test]
fn a_game_that_starts_differently_each_time_is_found() {
    let mismatch = synctest::random::<Siege>(&Map { remembers_games: true }, 1, 100).unwrap_err();
    assert_eq!((mismatch.tick, &*mismatch.differs), (Tick(1), "towers[0].heat: 0 against 1"));
}
