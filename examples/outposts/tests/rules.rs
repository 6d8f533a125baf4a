//! The rules, and the library's tests of them: SyncTest, chaos, and a full room in virtual time.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;
use bevy_ggrs::{LoadWorld, LoadWorldSystems, RollbackId};
use kickback_netcode::{
    Event, Game, GameExt, Mode, NetProfile, Seat, Step,
    protocol::Simulation,
    testing::{
        Chaos, Ending, Lab,
        synctest::{self, SyncTest},
    },
};
use outposts::{
    OutpostsGame, Settings,
    rules::{Order, Outpost, Squad},
};

fn outposts(game: &OutpostsGame) -> Vec<Outpost> {
    let mut all =
        game.with_world(|world| Vec::from_iter(world.query::<&Outpost>().iter(world).copied()));
    all.sort_by_key(|outpost| outpost.id);
    all
}

fn squads(game: &OutpostsGame) -> usize {
    game.with_world(|world| world.query::<&Squad>().iter(world).count())
}

fn events(events: impl IntoIterator<Item = Event<OutpostsGame>>) -> Step<OutpostsGame> {
    Step { events: events.into_iter().collect(), ..default() }
}

/// Seat 0 holds outpost 0, and seat 1 holds outpost 47.
fn duel() -> OutpostsGame {
    let mut game = OutpostsGame::new(&Settings::default(), 1);
    game.step(&events([Seat(0), Seat(1)].map(Event::SeatTaken)));
    game
}

fn give(game: &mut OutpostsGame, from: u8, to: u8) {
    let mut step = Step::default();
    step.inputs[0] = Some(Order { from, to });
    game.step(&step);
}

#[test]
fn an_order_sends_a_squad_that_takes_a_weaker_outpost() {
    let mut game = duel();
    let before = outposts(&game);
    give(&mut game, 0, 1);
    assert_eq!((outposts(&game)[0].units, squads(&game)), (0, 1));
    while squads(&game) > 0 {
        game.step(&Step::default());
    }
    let (taken, survivors) = (outposts(&game)[1], before[0].units - before[1].units);
    assert_eq!(taken.owner, Some(Seat(0)));
    assert!((survivors..=survivors + 1).contains(&taken.units), "{taken:?}");
    assert_eq!(game.score().leader(), Some(Seat(0)));
}

#[test]
fn an_order_that_is_not_the_players_to_give_does_nothing() {
    let mut game = duel();
    for (from, to) in [(47, 0), (1, 2), (0, 0), (0, 48), (255, 1)] {
        give(&mut game, from, to);
        assert_eq!(squads(&game), 0, "from {from} to {to}");
    }
}

#[test]
fn the_last_player_wins_at_once() {
    let mut game = duel();
    assert!(!game.is_over());
    game.step(&events([Event::SeatFreed(Seat(1))]));
    assert!(game.is_over());
    assert_eq!(game.score().leader(), Some(Seat(0)));
}

#[test]
fn stand_ins_take_the_whole_map_and_a_newcomer_still_gets_an_outpost() {
    let mut game = OutpostsGame::new(&Settings::default(), 1);
    game.step(&events(Seat::first(8).map(|seat| Event::SeatAbsent(seat, ()))));
    while outposts(&game).iter().any(|outpost| outpost.owner.is_none()) {
        assert!(!game.is_over(), "{:?}", game.score());
        game.step(&Step::default());
    }
    game.step(&events([Event::SeatTaken(Seat(15))]));
    assert_eq!(game.score().0[15], 1);
}

#[test]
fn synctest_with_random_inputs_and_seat_changes() {
    synctest::random::<OutpostsGame>(&Settings { seconds: 30 }, 1, 1_200).unwrap();
}

/// How many squads loads have taken away, and how many they have brought back.
#[derive(Default, Debug)]
struct Undone {
    spawns: usize,
    despawns: usize,
    before: Vec<RollbackId>,
}

fn count_undone(game: &OutpostsGame) -> Arc<Mutex<Undone>> {
    type Squads<'w, 's> = Query<'w, 's, &'static RollbackId, With<Squad>>;
    let undone = Arc::new(Mutex::new(Undone::default()));
    let (first, last) = (undone.clone(), undone.clone());
    let before =
        move |squads: Squads| first.lock().unwrap().before = squads.iter().copied().collect();
    let after = move |squads: Squads| {
        let (undone, after) = (&mut *last.lock().unwrap(), Vec::from_iter(squads.iter().copied()));
        undone.spawns += undone.before.iter().filter(|id| !after.contains(id)).count();
        undone.despawns += after.iter().filter(|id| !undone.before.contains(id)).count();
    };
    let systems =
        (before.before(LoadWorldSystems::EntityResurrect), after.after(LoadWorldSystems::Mapping));
    game.with_world(|world| {
        world.resource_mut::<Schedules>().add_systems(LoadWorld, systems);
    });
    undone
}

#[test]
fn synctest_with_squads_that_leave_and_arrive_inside_rollbacks() {
    let game = OutpostsGame::new(&Settings::default(), 2);
    let undone = count_undone(&game);
    let mut test = SyncTest::new(Simulation::new(game), 8);
    test.step(events(OutpostsGame::seats().map(Event::SeatTaken))).unwrap();
    for tick in 0..400 {
        // Each outpost in turn attacks the next.
        let (from, mut step) = (outposts(&test.simulation().game)[tick % 48], Step::default());
        if let Some(owner) = from.owner {
            step.inputs[owner.index()] = Some(Order { from: from.id, to: (from.id + 1) % 48 });
        }
        test.step(step).unwrap();
    }
    let undone = undone.lock().unwrap();
    assert!(undone.spawns > 100 && undone.despawns > 100, "{undone:?}");
}

#[test]
fn chaos_with_stand_ins_and_corrupted_garrisons() {
    for seed in 1..=4 {
        let mut chaos = Chaos::<OutpostsGame>::new(seed);
        chaos.request.join.options.bots = 4;
        chaos.corrupt = Some(|game| {
            game.with_world(|world| {
                world.query::<&mut Outpost>().iter_mut(world).for_each(|mut it| it.at.x += 1);
            });
        });
        assert_eq!(chaos.run(), Ending::Playing, "seed {seed}");
    }
}

#[test]
fn sixteen_players_finish_a_lockstep_match() {
    let mut request = Lab::<OutpostsGame>::request(Mode::Lockstep, 16, NetProfile::HOME);
    request.join.options.settings = Settings { seconds: 15 };
    let mut lab = Lab::with(vec![request; 16]);
    lab.peers.iter_mut().for_each(|peer| peer.pilot = None);
    lab.run(Duration::from_secs(1));
    // Each gives an order for every outpost in one burst, and only the one for their own counts.
    for peer in &mut lab.peers {
        (0..48).for_each(|from| peer.client.input(Some(Order { from, to: from ^ 1 })));
    }
    let result = lab.run_to_the_true_result(0);
    lab.assert_clean(0..16);
    for seat in OutpostsGame::seats() {
        assert_eq!(lab.presses(seat).len(), 48, "seat {seat}");
    }
    assert!(result.score.0.iter().sum::<u8>() > 16, "nobody took an outpost: {result:?}");
}
