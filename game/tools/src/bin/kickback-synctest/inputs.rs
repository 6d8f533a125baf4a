//! What the seats press: a bot's choices, or random ones.

use clap::ValueEnum;
use kickback_protocol::{BotLevel, Input, Seat};
use kickback_sim::{Brain, View};
use rand_pcg::{Pcg32, rand_core::Rng};

/// Random presses come this many ticks apart on average: several in one jump.
const TICKS_PER_PRESS: u32 = 20;
/// A random direction is held for this many ticks on average: long enough to reach a wall or a crate.
const TICKS_PER_TURN: u32 = 45;

#[derive(ValueEnum, Clone, Copy)]
pub enum Inputs {
    /// Bots, which score goals but only do what they were written to do
    Bots,
    /// Any direction and any button at any time, which also reaches rules that no bot uses
    Random,
}

pub enum Source {
    Bot(Brain),
    Random { rng: Pcg32, last: Input },
}

impl Source {
    pub fn new(inputs: Inputs, seat: Seat, seed: u64) -> Source {
        match inputs {
            Inputs::Bots => Source::Bot(Brain::new(seat, BotLevel::Hard, seed)),
            Inputs::Random => {
                Source::Random { rng: Pcg32::new(seed, seat.index() as u64), last: Input::NEUTRAL }
            }
        }
    }

    pub fn next(&mut self, view: &View) -> Input {
        match self {
            Source::Bot(brain) => brain.think(view),
            Source::Random { rng, last } => {
                *last = random_after(*last, rng);
                *last
            }
        }
    }
}

fn random_after(last: Input, rng: &mut Pcg32) -> Input {
    let [move_x, move_z, aim, _] = rng.next_u32().to_le_bytes();
    let mut once_in = |ticks| rng.next_u32().is_multiple_of(ticks);
    let mut input = Input { aim, ..last.held() };
    if once_in(TICKS_PER_TURN) {
        (input.move_x, input.move_z) = (move_x.cast_signed(), move_z.cast_signed());
    }
    // Every bit, so that a new button is pressed too.
    for bit in 0..u8::BITS {
        input.buttons.0 |= u8::from(once_in(TICKS_PER_PRESS)) << bit;
    }
    input
}

#[cfg(test)]
mod tests {
    use kickback_protocol::{Arena, Buttons, Event, Settings, Step};
    use kickback_sim::World;

    use super::*;

    /// Ten seconds of one seat's random inputs, each with whether its character was on the ground.
    fn play(seat: Seat, seed: u64) -> Vec<(Input, bool)> {
        let mut world = World::new(Settings::new(Arena::Pitch, 1));
        world.step(&Step { events: vec![Event::SeatTaken(seat)], ..Step::default() });
        let mut source = Source::new(Inputs::Random, seat, seed);
        let tick = |_| {
            let (view, mut step) = (world.view(), Step::default());
            step.inputs[seat.index()] = source.next(&view);
            world.step(&step);
            (step.inputs[seat.index()], view.characters[0].grounded)
        };
        (0..600).map(tick).collect()
    }

    #[test]
    fn random_inputs_press_every_button_on_the_ground_and_in_the_air() {
        let ticks = play(Seat::ALL[0], 1);
        for button in [Buttons::JUMP, Buttons::KICK] {
            for grounded in [true, false] {
                let pressed =
                    |tick: &(Input, bool)| tick.0.buttons.has(button) && tick.1 == grounded;
                assert!(ticks.iter().any(pressed), "{button:?}, grounded: {grounded}");
            }
        }
    }

    #[test]
    fn random_inputs_follow_from_the_seat_and_the_seed() {
        let inputs = |seat: usize, seed| -> Vec<Input> {
            play(Seat::ALL[seat], seed).into_iter().map(|(input, _)| input).collect()
        };
        assert_eq!(inputs(0, 1), inputs(0, 1));
        assert_ne!(inputs(0, 1), inputs(0, 2));
        assert_ne!(inputs(0, 1), inputs(1, 1));
    }
}
