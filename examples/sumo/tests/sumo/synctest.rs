//! The rules do what they should, and come out the same when each tick is simulated again.

use kickback_netcode::{Event, Game, Seat, Step, testing::synctest};
use kickback_sumo::{Control, FULL_CHARGE, Input, POINTS_TO_WIN, Sumo};

const CHARGE: Input = Input { steer: [0, 0], charge: true };
/// The ticks before the first round.
const COUNTDOWN: u32 = 179;

/// Red plays by `script`, which gets the round's clock. The other three stand still.
fn red_plays(ticks: u32, script: impl Fn(i64) -> Input) -> Sumo {
    let input = |_, seat, sumo: &Sumo| match seat {
        Seat(0) if sumo.clock >= 0 => script(sumo.clock),
        _ => Input::default(),
    };
    synctest::scripted(&(), 1, COUNTDOWN + ticks, input).unwrap()
}

fn step(sumo: &mut Sumo, events: impl IntoIterator<Item = Event<Sumo>>) {
    sumo.step(&Step { events: Vec::from_iter(events), ..Step::default() });
}

#[test]
fn random_play_survives_rollbacks() {
    for seed in 0..3 {
        synctest::random::<Sumo>(&(), seed, 3_000).unwrap();
    }
}

#[test]
fn a_dash_waits_for_the_release_and_grows_with_the_charge() {
    let mark = red_plays(100, |_| Input::default()).wrestlers[0].position;
    let holding = red_plays(100, |_| CHARGE).wrestlers[0];
    assert_eq!((holding.position, holding.charge), (mark, FULL_CHARGE));

    let dash = |ticks| {
        let sumo = red_plays(150, |clock| if clock < ticks { CHARGE } else { Input::default() });
        sumo.wrestlers[0].position.x - mark.x
    };
    assert!(0 < dash(10) && 2 * dash(10) < dash(30), "{} and {}", dash(10), dash(30));
}

#[test]
fn a_dash_from_close_by_pushes_a_rival_out() {
    let sumo = red_plays(220, |clock| match clock {
        ..50 => Input { steer: [1, 0], charge: false },
        50..100 => CHARGE,
        _ => Input::default(),
    });
    assert_eq!(sumo.wrestlers.map(|wrestler| wrestler.standing), [true, false, true, true]);
}

#[test]
fn steering_harder_is_no_faster() {
    let walk = |steer| red_plays(40, |_| Input { steer, charge: false }).wrestlers[0].position;
    assert_ne!(walk([0, 0]), walk([-1, -1]));
    assert_eq!(walk([-1, -1]), walk([i8::MIN, i8::MIN]));
}

#[test]
fn stand_ins_play_a_match_to_its_end() {
    for seats in 2..=Sumo::SEATS {
        let mut sumo = Sumo::new(&(), 1);
        step(&mut sumo, Seat::first(seats).map(|seat| Event::SeatAbsent(seat, ())));
        let mut ticks = 0;
        while !sumo.is_over() {
            step(&mut sumo, []);
            ticks += 1;
            assert!(ticks < 60 * 300, "{seats} stand-ins have no winner: {sumo:?}");
        }
        println!("{seats} stand-ins took {} s to reach {:?}", ticks / 60, sumo.score());
        assert_eq!(sumo.score().iter().filter(|&&points| points == POINTS_TO_WIN).count(), 1);
    }
}

#[test]
fn a_late_joiner_waits_for_the_next_round() {
    let mut sumo = Sumo::new(&(), 1);
    step(&mut sumo, Seat::first(2).map(Event::SeatTaken));
    (0..COUNTDOWN).for_each(|_| step(&mut sumo, []));
    step(&mut sumo, [Event::SeatTaken(Seat(2))]);
    let late = sumo.wrestlers[2];
    assert_eq!((late.control, late.standing), (Some(Control::Player), false));

    step(&mut sumo, [Event::SeatFreed(Seat(0))]);
    step(&mut sumo, []);
    assert_eq!((sumo.score(), sumo.wrestlers[2].standing), ([0, 1, 0, 0], true));
}
