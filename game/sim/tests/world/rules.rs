//! Goals, the clock, the result, and who is in the world.

use kickback_sim::{Goal, MAX_TICK, Role, SEATS, Team};

use crate::*;

/// Takes the ball from the centre into the goal at the end that `end` points to.
fn score(world: &mut World, end: f32) -> Goal {
    if end < 0.0 {
        walk_to(world, -3.0, 2.2);
        walk_to(world, 3.0, 2.2);
        walk_to(world, 3.0, 0.0);
    }
    let goals = world.view().status.goals.len();
    for _ in 0..1000 {
        let way = position(ball(world)) - position(me(world));
        let chase = Input::moving(way.x, way.z);
        run(world, if way.length() < 2.5 { chase.kicking(end, 0.0) } else { chase }, 1);
        if let Some(&goal) = world.view().status.goals.get(goals) {
            return goal;
        }
    }
    panic!("no goal; the ball is at {}", position(ball(world)));
}

#[test]
fn a_goal_counts_once_stops_the_clock_and_leads_to_a_kick_off() {
    let mut world = alone();
    let goal = score(&mut world, 1.0);
    assert_eq!(goal, Goal { tick: world.tick(), team: Team::Blue, scorer: Some(ME) });
    assert_eq!(phase(&world), Phase::Scored(Team::Blue));
    let clock = world.summary().clock;
    run_until(&mut world, Input::NEUTRAL, |world| phase(world) == Phase::Play);
    assert_eq!((world.summary().score, world.summary().clock), ([1, 0], clock));
    assert!(position(ball(&world)).with_y(0.0).length() < 0.01);

    let own_goal = score(&mut world, -1.0);
    assert_eq!((own_goal.team, own_goal.scorer), (Team::Orange, Some(ME)));
}

#[test]
fn nothing_slides_across_a_kick_off_when_drawn() {
    let mut world = alone();
    score(&mut world, 1.0);
    let mut before = world.view();
    while matches!(phase(&world), Phase::Scored(_)) {
        before = world.view();
        run(&mut world, Input::NEUTRAL, 1);
    }
    assert_eq!(before.blend(&world.view(), 0.3).bodies, world.view().bodies);
}

#[test]
fn the_leader_wins_when_time_is_up_and_the_score_then_stands() {
    let mut world =
        playing(Settings { seconds: 10, ..Settings::new(Arena::Pitch, 1) }, [Event::SeatTaken(ME)]);
    score(&mut world, 1.0);
    run_until(&mut world, Input::NEUTRAL, |world| world.summary().over);
    assert_eq!((world.summary().clock, world.view().status.remaining), (600, 0));
    world.step(&events([Event::SeatAbsent(ME, BotLevel::Hard)]));
    run(&mut world, Input::NEUTRAL, 600);
    assert_eq!((world.summary().score, phase(&world)), ([1, 0], Phase::Over));
}

#[test]
fn a_draw_goes_to_a_golden_goal_and_stands_at_the_last_tick() {
    let mut world =
        playing(Settings { seconds: 1, ..Settings::new(Arena::Pitch, 1) }, [Event::SeatTaken(ME)]);
    assert_eq!(run_until(&mut world, Input::NEUTRAL, |w| phase(w) == Phase::GoldenGoal), 60);

    let mut idle = world.clone();
    run_until(&mut idle, Input::NEUTRAL, |world| world.summary().over);
    assert_eq!((idle.tick(), idle.summary().score), (MAX_TICK, [0, 0]));

    score(&mut world, 1.0);
    run_until(&mut world, Input::NEUTRAL, |world| phase(world) != Phase::Scored(Team::Blue));
    assert_eq!((world.summary().score, phase(&world)), ([1, 0], Phase::Over));
}

#[test]
fn the_table_is_won_with_the_tenth_ball_and_pocketed_balls_are_out_of_play() {
    let mut world = with_bots(Arena::Table, 1, 2);
    run_until(&mut world, Input::NEUTRAL, |world| world.summary().over);
    let view = world.view();
    let [blue, orange] = view.status.score;
    assert!(blue.max(orange) == 10 && view.status.remaining > 0);
    let shelved = view.bodies[..19].iter().filter(|ball| ball.pose.position[2].abs() > 7.5);
    assert_eq!(shelved.count(), usize::from(blue + orange));
}

#[test]
fn a_seat_keeps_its_character_when_it_changes_hands() {
    let mut world = alone();
    walk_to(&mut world, -5.0, 0.0);
    world.step(&events([Event::SeatAbsent(ME, BotLevel::Easy)]));
    assert_eq!(world.view().characters[0].bot, Some(BotLevel::Easy));
    assert!((position(me(&world)).x + 5.0).abs() < 0.3);
    world.step(&events([Event::SeatFreed(ME)]));
    assert_eq!(world.view().characters, []);
    world.step(&events([Event::SeatTaken(ME)]));
    assert_eq!((position(me(&world)).x, world.view().characters[0].bot), (-9.0, None));
}

#[test]
fn every_seed_places_all_the_crates_and_they_stand() {
    for (arena, count, seeds) in [(Arena::Pitch, 50, 40), (Arena::Rubble, 500, 6)] {
        let mut layouts = Vec::new();
        for seed in 0..seeds {
            let world = World::new(Settings::new(arena, seed));
            assert_eq!(world.awake_bodies(), 0, "{arena} {seed}");
            let start = world.view();
            let crates = start.scene.moving.iter().filter(|part| part.role == Role::Crate);
            assert_eq!(crates.count(), count);
            let mut world = playing(Settings::new(arena, seed), SEATS.map(Event::SeatTaken));
            run(&mut world, Input::NEUTRAL, 60);
            assert_eq!(world.awake_bodies(), 0, "{arena} {seed}");
            for (&now, &then) in world.view().bodies.iter().zip(&start.bodies) {
                assert!(position(now).distance(position(then)) < 0.04, "{arena} {seed}: {now:?}");
            }
            assert!(!layouts.contains(&start.bodies));
            layouts.push(start.bodies);
        }
    }
}

#[test]
fn the_benchmark_pile_stays_awake_and_its_bare_step_does_the_same_physics() {
    for bodies in [1, 50, 200] {
        let mut world = World::pile(bodies, 1);
        run(&mut world, Input::NEUTRAL, 400);
        let mut bare = world.clone();
        run(&mut world, Input::NEUTRAL, 8);
        (0..8).for_each(|_| bare.step_bare());
        assert_eq!(world.view().bodies, bare.view().bodies);
        assert!(world.awake_bodies() * 4 >= bodies * 3, "{}", world.awake_bodies());
    }
}
