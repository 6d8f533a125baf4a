//! The world from outside: snapshots, rules, feel and endurance.

mod bots;
mod bounds;
mod feel;
mod rules;
mod snapshots;

use kickback_protocol::Seat;
use kickback_sim::{Arena, Body, BotLevel, Event, Input, Phase, SEATS, Settings, Step, World};
use rapier3d::math::Vector;

const ME: Seat = SEATS[0];

fn events(events: impl IntoIterator<Item = Event>) -> Step {
    Step { events: events.into_iter().collect(), ..Step::default() }
}

fn input(input: Input) -> Step {
    let mut step = Step::default();
    step.inputs[ME.index()] = input;
    step
}

/// A world at the end of its countdown, with these seats filled.
fn playing(settings: Settings, seats: impl IntoIterator<Item = Event>) -> World {
    let mut world = World::new(settings);
    world.step(&events(seats));
    run_until(&mut world, Input::NEUTRAL, |world| phase(world) == Phase::Play);
    world
}

/// [`ME`], alone on the pitch, 9 m behind the ball.
fn alone() -> World {
    playing(Settings::new(Arena::Pitch, 1), [Event::SeatTaken(ME)])
}

fn with_bots(arena: Arena, seed: u64, count: usize) -> World {
    let bots = SEATS[..count].iter().map(|&seat| Event::SeatAbsent(seat, BotLevel::Hard));
    playing(Settings::new(arena, seed), bots)
}

/// Gives `first` for one tick, and holds its movement for the rest.
fn run(world: &mut World, first: Input, ticks: u32) {
    (0..ticks).for_each(|tick| world.step(&input(if tick == 0 { first } else { first.held() })));
}

/// Like [`run`], until something holds. Returns the ticks that it took.
#[track_caller]
fn run_until(world: &mut World, first: Input, done: impl Fn(&World) -> bool) -> u32 {
    let reached = |&tick: &u32| {
        world.step(&input(if tick == 1 { first } else { first.held() }));
        done(world)
    };
    (1..20_000).find(reached).expect("it never happened")
}

/// Runs [`ME`] to a place on the ground, and stops there.
#[track_caller]
fn walk_to(world: &mut World, x: f32, z: f32) {
    for _ in 0..2000 {
        let way = (Vector::new(x, 0.0, z) - position(me(world))).with_y(0.0);
        if way.length() < 0.15 && velocity(me(world)).length() < 0.05 {
            return;
        }
        run(world, Input::moving(way.x, way.z), 1);
    }
    panic!("stuck at {}", position(me(world)));
}

fn phase(world: &World) -> Phase {
    world.view().status.phase
}

fn me(world: &World) -> Body {
    let view = world.view();
    view.bodies[view.characters[0].body]
}

fn ball(world: &World) -> Body {
    world.view().bodies[0]
}

fn position(body: Body) -> Vector {
    body.pose.position.into()
}

fn velocity(body: Body) -> Vector {
    body.velocity.into()
}
