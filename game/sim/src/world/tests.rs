//! Tests that handle bodies in ways that no input can.

use rapier3d::math::Vector;

use super::World;
use crate::{
    Arena, Settings, Step,
    arena::Layout,
    dice::{Dice, Stream},
    tuning::TOP_SPEED,
};

#[test]
fn a_thousand_shots_at_top_speed_pass_through_no_wall() {
    let mut dice = Dice::new(1, Stream::Fault);
    for arena in [Arena::Pitch, Arena::Table] {
        let mut start = World::new(Settings::new(arena, 1));
        (0..60).for_each(|_| start.step(&Step::default()));
        let [length, width] = start.setup.scene.half_size;
        let [mouth, bar, depth] = start.setup.scene.goal_size.unwrap();
        for shot in 0..1000 {
            let mut world = start.clone();
            let from = Vector::new(dice.within(length - 4.0), 3.0, dice.within(width - 4.0));
            let aim = Vector::new(dice.within(1.0), dice.within(0.4), dice.within(1.0));
            world.physics.place(0, from, true);
            world.physics.body_mut(0).set_linvel(aim.normalize() * TOP_SPEED, true);
            for _ in 0..60 {
                // Without the rules, which would bring a lost ball back.
                world.step_bare();
                let at = world.physics.body(0).translation();
                let end = if at.z.abs() < mouth && at.y < bar { length + depth } else { length };
                let clear = Vector::new(end - at.x.abs(), at.y, width - at.z.abs()).min_element();
                assert!(clear > 0.0, "{arena} shot {shot}: {at}");
            }
        }
    }
}

#[test]
fn a_lost_body_comes_back() {
    let far = [Vector::NEG_Y * 9.0, Vector::X * 99.0, Vector::Y * 99.0, Vector::NAN];
    for (body, place) in [0, 20].into_iter().flat_map(|body| far.map(|place| (body, place))) {
        let mut world = World::new(Settings::new(Arena::Pitch, 1));
        world.step(&Step::default());
        let home = world.physics.body(body).translation();
        world.physics.body_mut(body).set_translation(place, true);
        (0..5).for_each(|_| world.step(&Step::default()));
        let (now, present) =
            (world.physics.body(body).translation(), world.physics.body(body).is_enabled());
        assert!(present && (now - home).with_y(0.0).length() < 0.5, "from {place} to {now}");
    }
}

#[test]
fn stacks_stand_even_if_they_never_sleep() {
    for (arena, ticks) in [(Arena::Pitch, 1800), (Arena::Rubble, 300)] {
        let (mut world, layout) = (World::new(Settings::new(arena, 1)), Layout::new(arena, 1));
        for _ in 0..ticks {
            (0..layout.starts.len()).for_each(|body| world.physics.body_mut(body).wake_up(true));
            world.step_bare();
        }
        for (now, start) in world.physics.states().zip(layout.starts) {
            let moved = Vector::from(now.pose.position).distance(start.pose.position.into());
            assert!(moved < 0.02, "{arena}: {moved} m");
        }
    }
}
