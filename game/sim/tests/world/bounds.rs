//! Nothing passes through a wall, sticks to one, or leaves for good.

use std::cell::Cell;

use kickback_sim::View;

use crate::*;

/// Whether a body's centre is on the field or in a goal.
fn is_inside(view: &View, body: Body) -> bool {
    let ([length, width], [mouth, bar, depth]) =
        (view.scene.half_size, view.scene.goal_size.unwrap());
    let Vector { x, y, z } = position(body);
    let on_field = x.abs() < length && z.abs() < width && y < 14.0;
    y > 0.0 && (on_field || (x.abs() < length + depth && z.abs() < mouth && y < bar))
}

#[test]
fn a_character_slides_along_a_wall_at_any_angle() {
    let mut start = alone();
    for (x, z) in [(-9.0, 0.0), (-23.4, 0.0), (-23.4, 4.5)] {
        walk_to(&mut start, x, z);
    }
    for degrees in [15.0_f32, 45.0, 75.0] {
        let (into, along) = libm::sincosf(degrees.to_radians());
        let (mut world, push) = (start.clone(), Input::moving(-into, along));
        run(&mut world, push, 15);
        for _ in 0..25 {
            run(&mut world, push, 1);
            let speed = velocity(me(&world)).z;
            assert!(speed > 0.8 * 9.0 * along, "{speed} m/s at {degrees} degrees");
        }
    }
}

#[test]
fn through_100_000_ticks_of_bots_every_body_stays_in_the_arena() {
    let ticks = Cell::new(0);
    for seed in (0..).take_while(|_| ticks.get() < 100_000) {
        let arena = if seed == 0 { Arena::Rubble } else { Arena::Pitch };
        let mut world = with_bots(arena, seed, 8 - seed as usize % 4 * 2);
        let mut before = world.view();
        while before.status.phase != Phase::Over {
            run(&mut world, Input::NEUTRAL, 1);
            let view = world.view();
            for (&body, earlier) in view.bodies.iter().zip(&before.bodies) {
                assert!(is_inside(&view, body), "seed {seed}, tick {}: {body:?}", view.tick);
                // A body that had to be brought back would hide a hole.
                let lines_up = matches!(view.status.phase, Phase::KickOff(_));
                assert!(lines_up || !earlier.teleports_to(&body, 1.0 / 60.0));
            }
            before = view;
        }
        ticks.update(|ticks| ticks + world.tick().0);
    }
}
