//! What the seats press: a bot's choices, random inputs, or a replay's.

use std::path::PathBuf;

use kickback_netcode::testing::RandomInputs;
use kickback_protocol::{Seat, hash_of};
use kickback_sim::{BotLevel, Brain, Input, View, World};

/// The value of `--inputs`.
#[derive(Clone)]
pub enum Inputs {
    Made(Maker),
    Replay(PathBuf),
}

/// Who makes up inputs.
#[derive(Clone, Copy)]
pub enum Maker {
    /// They score goals, but only do what they were written to do.
    Bots,
    /// Any direction and any button at any time, which also reaches rules that no bot uses.
    Random,
}

impl Inputs {
    pub fn parse(text: &str) -> Result<Inputs, &'static str> {
        match text.trim().to_ascii_lowercase().as_str() {
            "bots" => Ok(Inputs::Made(Maker::Bots)),
            "random" => Ok(Inputs::Made(Maker::Random)),
            _ if PathBuf::from(text).exists() => Ok(Inputs::Replay(text.into())),
            _ => Err("there is no such file; use bots, random, or the path of a replay"),
        }
    }
}

/// One seat's inputs.
pub enum Source {
    Bot(Brain),
    Random(RandomInputs<World>),
}

impl Source {
    pub fn new(maker: Maker, seat: Seat, seed: u64) -> Source {
        match maker {
            Maker::Bots => Source::Bot(Brain::new(seat, BotLevel::Hard, seed)),
            Maker::Random => Source::Random(RandomInputs::new(hash_of(&(seed, seat)).0)),
        }
    }

    pub fn next(&mut self, view: &View) -> Input {
        match self {
            Source::Bot(brain) => brain.think(view),
            Source::Random(random) => random.for_tick(),
        }
    }
}

#[cfg(test)]
mod tests {
    use kickback_sim::{Arena, Buttons, Event, SEATS, Settings, Step};

    use super::*;

    /// Ten seconds of one seat's random inputs, each with whether its character was on the ground.
    fn play(seat: Seat, seed: u64) -> Vec<(Input, bool)> {
        let mut world = World::new(Settings::new(Arena::Pitch, 1));
        world.step(&Step { events: vec![Event::SeatTaken(seat)], ..Step::default() });
        let mut source = Source::new(Maker::Random, seat, seed);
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
        let ticks = play(SEATS[0], 1);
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
            play(SEATS[seat], seed).into_iter().map(|(input, _)| input).collect()
        };
        assert_eq!(inputs(0, 1), inputs(0, 1));
        assert_ne!(inputs(0, 1), inputs(0, 2));
        assert_ne!(inputs(0, 1), inputs(1, 1));
    }
}
