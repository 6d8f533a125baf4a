//! How a character answers its input.

use kickback_sim::{EffectKind, Role};

use crate::*;

fn shows(world: &World, kind: EffectKind) -> bool {
    world.view().effects.iter().any(|effect| effect.kind == kind)
}

#[test]
fn a_character_moves_at_once_and_is_at_full_speed_or_rest_in_a_sixth_of_a_second() {
    let mut world = alone();
    let speed = |world: &World| velocity(me(world)).length();
    assert_eq!(run_until(&mut world, Input::moving(1.0, 0.0), |world| speed(world) > 0.5), 1);
    assert!(run_until(&mut world, Input::moving(1.0, 0.0), |world| speed(world) > 8.9) <= 10);
    assert!(run_until(&mut world, Input::NEUTRAL, |world| speed(world) < 0.01) <= 10);
}

#[test]
fn nobody_starts_before_the_whistle() {
    let mut world = World::new(Settings::new(Arena::Pitch, 1));
    world.step(&events([Event::SeatTaken(ME)]));
    run(&mut world, Input::moving(1.0, 0.0).kicking(1.0, 0.0), 170);
    assert!((position(me(&world)).x + 9.0).abs() < 0.01);
}

#[test]
fn a_jump_pressed_just_before_landing_counts_and_one_in_mid_air_does_not() {
    let jump = Input::NEUTRAL.jumping();
    let flight = run_until(&mut alone(), jump, |world| shows(world, EffectKind::Land(ME)));
    for (early, jumps) in [(5, true), (25, false)] {
        let mut world = alone();
        run(&mut world, jump, flight - early);
        let landing = run_until(&mut world, jump, |world| shows(world, EffectKind::Land(ME)));
        assert_eq!(landing, early, "a press in the air changed the flight");
        run(&mut world, Input::NEUTRAL, 10);
        assert_eq!(velocity(me(&world)).y > 3.0, jumps, "{early} ticks early");
    }
}

#[test]
fn a_character_stands_on_a_ramp_and_can_jump_just_after_running_off_it() {
    let mut world = alone();
    for (x, z) in [(-9.0, 13.0), (-2.0, 13.0)] {
        walk_to(&mut world, x, z);
    }
    let standing = position(me(&world));
    run(&mut world, Input::NEUTRAL, 300);
    assert!(standing.y > 1.7 && position(me(&world)).distance(standing) < 0.05);

    let off = Input::moving(0.0, -1.0);
    run_until(&mut world, off, |world| !world.view().characters[0].grounded);
    run(&mut world, off, 3);
    run(&mut world, off.jumping(), 1);
    assert!(shows(&world, EffectKind::Jump(ME)));
}

#[test]
fn a_kick_goes_where_it_is_aimed_whichever_way_the_ball_is_met() {
    let mut start = alone();
    walk_to(&mut start, -2.2, 0.0);
    for side in [-1.2, -0.6, -0.1, 0.0, 0.3, 0.9, 1.2] {
        let (mut world, kick) = (start.clone(), Input::NEUTRAL.kicking(1.0, side));
        assert!(run_until(&mut world, kick, |world| shows(world, EffectKind::Kick(ME))) < 5);
        run(&mut world, Input::NEUTRAL, 12);
        let ([x, z], flight) = (kick.aim_direction(), position(ball(&world)).with_y(0.0));
        assert!(flight.length() > 4.0);
        assert!(flight.normalize().distance(Vector::new(x, 0.0, z)) < 0.005, "{side}: {flight}");
    }
}

#[test]
fn a_second_dash_waits_for_the_cooldown() {
    let mut world = alone();
    let mut dashes = 0;
    for _ in 0..120 {
        run(&mut world, Input::NEUTRAL.kicking(-1.0, 0.0), 1);
        dashes += u32::from(shows(&world, EffectKind::Dash(ME)));
    }
    assert_eq!(dashes, 3);
    assert!(world.view().characters[0].cooldown > 0.5);
}

#[test]
fn a_dash_brings_down_the_highest_stack_and_the_crates_come_to_rest() {
    let mut world = alone();
    let view = world.view();
    let crates = (0..view.bodies.len()).filter(|&at| view.scene.moving[at].role == Role::Crate);
    let height = |&at: &usize| view.bodies[at].pose.position[1];
    let near = crates.filter(|&at| position(view.bodies[at]).x < 0.0);
    let top = near.max_by(|a, b| height(a).total_cmp(&height(b))).unwrap();
    let way = |world: &World| (position(view.bodies[top]) - position(me(world))).with_y(0.0);
    let aim = way(&world);
    run_until(&mut world, Input::moving(aim.x, aim.z), |world| way(world).length() < 2.5);
    run(&mut world, Input::moving(aim.x, aim.z).kicking(aim.x, aim.z), 30);
    assert!(run_until(&mut world, Input::NEUTRAL, |world| world.awake_bodies() == 0) < 600);
    assert!(position(world.view().bodies[top]).y < height(&top) - 1.5);
}
