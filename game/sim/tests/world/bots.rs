//! The brain from outside. `examples/tournament.rs` judges how well it plays.

use kickback_sim::{Brain, SEATS};

use crate::*;

#[test]
fn a_brain_scores_from_outside_with_few_changes_of_input() {
    for &arena in Arena::ALL {
        let mut world = playing(Settings::new(arena, 1), [Event::SeatTaken(ME)]);
        let mut brain = Brain::new(ME, BotLevel::Normal, 1);
        let (mut last, mut changes) = (Input::NEUTRAL, 0);
        for _ in 0..3600 {
            let next = brain.think(&world.view());
            assert!(!brain.clone().think(&world.view()).has_press(), "a press is given once");
            changes += u32::from(next != last.held());
            last = next;
            world.step(&input(next));
        }
        let [scored, conceded] = world.summary().score;
        assert!(scored > conceded, "{arena}: {scored} to {conceded}");
        assert!(changes < 4 * 60, "{arena}: {changes} changes in a minute");
    }
}

#[test]
fn a_brain_plays_on_in_the_next_match() {
    let mut brain = Brain::new(ME, BotLevel::Hard, 1);
    for _ in 0..2 {
        let mut world = alone();
        for _ in 0..900 {
            world.step(&input(brain.think(&world.view())));
        }
        assert!(world.summary().score[0] > 0);
    }
}

#[test]
fn bots_never_leave_the_ball_lying() {
    for (arena, count) in
        [(Arena::Pitch, 1), (Arena::Pitch, 2), (Arena::Pitch, 8), (Arena::Rubble, 2)]
    {
        let mut world = with_bots(arena, 9, count);
        while !world.summary().over {
            let from = position(ball(&world));
            let moved =
                |w: &World| position(ball(w)).distance(from) > 3.0 || phase(w) == Phase::Over;
            assert!(run_until(&mut world, Input::NEUTRAL, moved) < 900, "{arena}: at {from}");
        }
    }
}

#[test]
fn a_bot_does_not_wait_for_people_who_stand_about() {
    for &level in BotLevel::ALL {
        for seed in 0..4 {
            let [mate, rival] = [0, 1].map(|seat| Event::SeatTaken(SEATS[seat]));
            let seats = [mate, rival, Event::SeatAbsent(SEATS[2], level)];
            let mut world = playing(Settings::new(Arena::Pitch, seed), seats);
            run(&mut world, Input::NEUTRAL, 3600);
            assert!(world.summary().score[0] > 0, "{level}, seed {seed}");
        }
    }
}
