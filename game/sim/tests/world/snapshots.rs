//! A clone holds all that a world's future depends on, and the hash notices all of it.

use kickback_protocol::Hex64;
use kickback_sim::{Buttons, Difference, Fault, SEAT_COUNT, SEATS};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::*;

fn future(world: &mut World, ticks: u32) -> Vec<Hex64> {
    let hash = |_| {
        run(world, Input::NEUTRAL, 1);
        world.hash()
    };
    (0..ticks).map(hash).collect()
}

#[test]
fn a_world_restored_at_any_tick_of_a_collapse_does_not_drift() {
    let mut world = with_bots(Arena::Pitch, 5, 4);
    run_until(&mut world, Input::NEUTRAL, |world| world.awake_bodies() >= 15);
    let (collapse, onward) = (90, 600);
    let straight = future(&mut world.clone(), collapse + onward);
    for tick in 0..collapse as usize {
        let (snapshot, mut restored) = (world.clone(), world.clone());
        restored.step(&events([Event::SeatTaken(ME), Event::SeatFreed(SEATS[1])]));
        run(&mut restored, Input::moving(-1.0, 0.3).jumping().kicking(0.0, 1.0), 20);
        restored.clone_from(&snapshot);
        assert!(future(&mut restored, onward) == straight[tick..][..onward as usize], "at {tick}");
        run(&mut world, Input::NEUTRAL, 1);
    }
}

#[test]
fn other_worlds_on_the_thread_leave_no_trace() {
    let mut world = with_bots(Arena::Rubble, 1, 8);
    let mut copy = world.clone();
    let on_a_new_thread = std::thread::spawn(move || future(&mut copy, 300)).join().unwrap();
    let mut others = [World::pile(100, 1), with_bots(Arena::Table, 1, 2)];
    for expected in on_a_new_thread {
        others.iter_mut().for_each(|other| other.step(&Step::default()));
        assert_eq!(future(&mut world, 1), [expected]);
    }
}

/// Simulates each pair of ticks twice, as SyncTest does.
fn first_mismatch(mut world: World) -> Option<Difference> {
    (0..150).find_map(|_| {
        let mut again = world.clone();
        let same = future(&mut world, 2) == future(&mut again, 2);
        (!same).then(|| world.view().difference(&again.view()).expect("the views differ too"))
    })
}

#[test]
fn each_planted_fault_shows_in_a_rollback() {
    for &arena in Arena::ALL {
        assert_eq!(first_mismatch(with_bots(arena, 1, 2)), None);
        for fault in Fault::ALL {
            let mut world = with_bots(arena, 1, 2);
            world.plant(fault.to_string().to_uppercase().parse().unwrap());
            let difference = first_mismatch(world).expect("the fault is found");
            assert!(difference.body.starts_with("body 0 (ball"), "{fault}: {difference}");
        }
    }
}

#[test]
fn the_hash_covers_what_no_view_shows() {
    let bot = |level| {
        let mut world = alone();
        world.step(&events([Event::SeatAbsent(SEATS[1], level)]));
        world.hash()
    };
    assert_ne!(bot(BotLevel::Easy), bot(BotLevel::Hard));

    // A kick pressed during the cooldown waits a moment for its end.
    let (mut plain, kick) = (alone(), Input::NEUTRAL.kicking(-1.0, 0.0));
    run(&mut plain, kick, 20);
    let mut eager = plain.clone();
    run(&mut plain, Input::NEUTRAL, 1);
    run(&mut eager, kick, 1);
    assert_eq!(plain.view().difference(&eager.view()), None);
    assert_ne!(plain.hash(), eager.hash());
}

#[test]
fn corruption_outlasts_a_kick_off_but_not_a_restart() {
    for &arena in Arena::ALL {
        let mut worlds = [(); 2].map(|()| with_bots(arena, 4, 3));
        worlds[1].corrupt();
        let [ours, theirs] = worlds.each_mut().map(|world| future(world, 2000));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| *ours != theirs));

        worlds
            .iter_mut()
            .for_each(|w| w.step(&events([Event::Restart { score: [2, 1], clock: 77 }])));
        let summary = worlds[0].summary();
        assert_eq!((summary.score, summary.clock, summary.over), ([2, 1], 77, false));
        assert_eq!(worlds[0].view().characters.len(), 3);
        let [ours, theirs] = worlds.each_mut().map(|world| future(world, 600));
        assert!(ours == theirs);
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    let seat = || select(&SEATS[..]);
    let number = || prop_oneof![0..12_u8, any::<u8>()];
    let event = prop_oneof![
        4 => seat().prop_map(Event::SeatTaken),
        4 => (seat(), select(BotLevel::ALL)).prop_map(|(seat, level)| Event::SeatAbsent(seat, level)),
        4 => seat().prop_map(Event::SeatFreed),
        1 => ([number(), number()], prop_oneof![0..100_u32, Just(u32::MAX)])
            .prop_map(|(score, clock)| Event::Restart { score, clock }),
    ];
    let input = any::<(i8, i8, u8, u8)>().prop_map(|(move_x, move_z, aim, buttons)| Input {
        move_x,
        move_z,
        aim,
        buttons: Buttons(buttons),
    });
    (vec(input, SEAT_COUNT), vec(event, 0..4)).prop_map(|(inputs, events)| Step { inputs, events })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_log_can_be_simulated_and_rolled_back(
        arena in select(&[Arena::Pitch, Arena::Table][..]),
        seed: u64,
        seconds in prop_oneof![0..4_u16, any::<u16>()],
        log in vec((any_step(), 0..90), 1..20),
    ) {
        let mut world = World::new(Settings { arena, seed, seconds });
        for (step, repeats) in log {
            let mut again = world.clone();
            for world in [&mut world, &mut again] {
                world.step(&step);
                (0..repeats).for_each(|_| world.step(&step.held()));
            }
            prop_assert_eq!(world.hash(), again.hash());
            prop_assert!(world.view().bodies.iter().flat_map(Body::numbers).all(f32::is_finite));
        }
    }
}
