use kickback_netcode::{Event, Game, Hex64, Step, fingerprint, hash_of};
use serde::{Deserialize, Serialize};

/// The side of the field, and of a runner, in pixels.
pub const FIELD: i32 = 400;
pub const RUNNER: i32 = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Held: right and down.
    pub steer: [i8; 2],
    /// One-shot: a leap in that direction.
    pub leap: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Runner {
    pub place: [i32; 2],
    pub coins: u8,
    pub absent: bool,
}

#[derive(Clone, Serialize)]
pub struct Coins {
    /// One for each seat, or `None` while the seat is free.
    pub runners: [Option<Runner>; 4],
    pub coin: [i32; 2],
    random: u64,
}

impl Game for Coins {
    type Settings = ();
    type Input = Input;
    type Score = [u8; 4];
    type StandIn = ();
    const NAME: &str = "coins";
    const FINGERPRINT: Hex64 = fingerprint(&[include_str!("rules.rs")]);
    const SEATS: usize = 4;

    fn new(_: &(), seed: u64) -> Coins {
        Coins { runners: [None; 4], coin: [FIELD / 2; 2], random: seed }
    }

    fn step(&mut self, step: &Step<Coins>) {
        for event in &step.events {
            let Some(seat) = event.seat() else { continue };
            let runner = &mut self.runners[seat.index()];
            let new = Runner { place: [40 + 100 * i32::from(seat.0), 0], ..Runner::default() };
            match event {
                Event::SeatTaken(_) => runner.get_or_insert(new).absent = false,
                Event::SeatAbsent(..) => runner.get_or_insert(new).absent = true,
                _ => *runner = None,
            }
        }
        for (runner, input) in self.runners.iter_mut().zip(&step.inputs) {
            let Some(runner) = runner else { continue };
            let stride = if input.leap { 60 } else { 3 };
            for (place, steer) in runner.place.iter_mut().zip(input.steer) {
                *place = (*place + stride * i32::from(steer.signum())).clamp(0, FIELD - RUNNER);
            }
            if (0..2).all(|axis| (runner.place[axis] - self.coin[axis]).abs() < RUNNER) {
                runner.coins += 1;
                self.coin = [(); 2].map(|()| {
                    self.random = hash_of(&self.random).0;
                    (self.random % (FIELD - RUNNER) as u64) as i32
                });
            }
        }
    }

    fn score(&self) -> [u8; 4] {
        self.runners.map(|runner| runner.map_or(0, |runner| runner.coins))
    }

    fn is_over(&self) -> bool {
        self.score().contains(&10)
    }

    fn with_press(held: Input, press: Input) -> Input {
        Input { steer: held.steer, leap: press.leap }
    }
}
