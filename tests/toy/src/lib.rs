//! A game that is as small as can be, for the library's own tests. It has all that the library deals
//! with: settings, teams, held and one-shot input, stand-ins, a clock, a result and restarts.
//!
//! Every input changes the hash. Each tenth kick of a team is a goal, and a level match goes on.

use std::time::Duration;

use kickback_protocol::{Event, Game, GameExt, Hex64, Step, fingerprint};
use serde::{Deserialize, Serialize};

/// Inputs count only after this many ticks.
const COUNTDOWN: u32 = 180;
const KICKS_PER_GOAL: u32 = 10;
/// A stand-in kicks this many ticks apart.
const STAND_IN_KICKS: u32 = 50;

/// The game, at any tick rate, with any number of seats and any longest match.
#[derive(Clone, Debug, Serialize)]
pub struct Toy<const RATE: u32 = 60, const SEATS: usize = 8, const SECONDS: u64 = 300> {
    /// One for each seat that is in the match.
    pub players: Vec<Option<Player>>,
    regular_ticks: u32,
    countdown: u32,
    clock: u32,
    kicks: [u32; 2],
    score: [u8; 2],
    seed: u64,
}

/// A seat that is in the match.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Player {
    /// Whether a stand-in plays it.
    pub absent: bool,
    /// The sum of its movement.
    pub position: [i64; 2],
    /// The sum of its presses.
    pub pressed: u64,
}

/// What a host chooses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The length of regular time. It cannot be 0.
    pub seconds: u16,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { seconds: 180 }
    }
}

/// Movement is held; `aim` and `buttons` are a press.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(missing_docs, reason = "the numbers mean nothing")]
pub struct Input {
    pub move_x: i8,
    pub move_z: i8,
    pub aim: u8,
    pub buttons: u8,
}

impl Input {
    /// Doing nothing.
    pub const NEUTRAL: Input = Input::moving(0, 0);
    /// A press that scores nothing.
    pub const JUMP: Input = Input { buttons: 1, ..Input::NEUTRAL };
    /// A press that counts toward a goal.
    pub const KICK: Input = Input { buttons: 2, ..Input::NEUTRAL };

    /// Movement alone.
    pub const fn moving(move_x: i8, move_z: i8) -> Input {
        Input { move_x, move_z, aim: 0, buttons: 0 }
    }
}

impl<const RATE: u32, const SEATS: usize, const SECONDS: u64> Toy<RATE, SEATS, SECONDS> {
    /// Changes the hash until a restart.
    pub fn corrupt(&mut self) {
        self.seed += 1;
    }

    fn apply(&mut self, event: Event<Self>) {
        match event {
            Event::SeatTaken(seat) => {
                self.players[seat.index()].get_or_insert_default().absent = false
            }
            Event::SeatAbsent(seat, ()) => {
                self.players[seat.index()].get_or_insert_default().absent = true
            }
            Event::SeatFreed(seat) => self.players[seat.index()] = None,
            Event::Restart { score, clock } => {
                (self.score, self.clock, self.kicks, self.seed) = (score, clock, [0; 2], 0);
                for player in self.players.iter_mut().flatten() {
                    *player = Player { absent: player.absent, ..Player::default() };
                }
            }
        }
    }
}

impl<const RATE: u32, const SEATS: usize, const SECONDS: u64> Game for Toy<RATE, SEATS, SECONDS> {
    type Settings = Settings;
    type Input = Input;
    type Score = [u8; 2];
    type StandIn = ();

    const NAME: &str = "toy";
    const FINGERPRINT: Hex64 = fingerprint(&[include_str!("lib.rs")]);
    const TICKS_PER_SECOND: u32 = RATE;
    const SEATS: usize = SEATS;
    const TEAMS: &[&str] = &["Blue", "Orange"];
    const LONGEST_MATCH: Duration = Duration::from_secs(SECONDS);
    const RESTARTS: bool = true;

    fn new(settings: &Settings, seed: u64) -> Self {
        Toy {
            players: vec![None; SEATS],
            regular_ticks: u32::from(settings.seconds) * RATE,
            countdown: COUNTDOWN,
            clock: 0,
            kicks: [0; 2],
            score: [0; 2],
            seed: seed / 2,
        }
    }

    fn step(&mut self, step: &Step<Self>) {
        step.events.iter().for_each(|&event| self.apply(event));
        if self.countdown > 0 {
            self.countdown -= 1;
            return;
        }
        self.clock += 1;
        for (seat, input) in Self::seats().zip(&step.inputs) {
            let Some(player) = &mut self.players[seat.index()] else { continue };
            player.position[0] += i64::from(input.move_x);
            player.position[1] += i64::from(input.move_z);
            player.pressed += u64::from(input.aim) + u64::from(input.buttons);
            let kicks = match player.absent {
                true => self.clock.is_multiple_of(STAND_IN_KICKS + u32::from(seat.0)),
                false => input.buttons & Input::KICK.buttons != 0,
            };
            self.kicks[Self::team_of(seat)] += u32::from(kicks);
        }
        for (kicks, score) in self.kicks.iter_mut().zip(&mut self.score) {
            *score = score.wrapping_add((*kicks / KICKS_PER_GOAL) as u8);
            *kicks %= KICKS_PER_GOAL;
        }
    }

    fn score(&self) -> [u8; 2] {
        self.score
    }

    fn is_over(&self) -> bool {
        self.clock >= self.regular_ticks && self.score[0] != self.score[1]
    }

    fn with_press(held: Input, press: Input) -> Input {
        Input { aim: press.aim, buttons: press.buttons, ..held }
    }

    fn accept(settings: Settings) -> Result<Settings, String> {
        if settings.seconds > 0 {
            Ok(settings)
        } else {
            Err("a match lasts at least a second".into())
        }
    }

    /// Only what both ask for. Of two short matches that is nothing, which `accept` refuses.
    fn compromise(first: &Settings, second: &Settings) -> Settings {
        match first.seconds.max(second.seconds) {
            _ if first == second => *first,
            ..10 => Settings { seconds: 0 },
            _ => Settings::default(),
        }
    }

    fn clock(&self) -> u32 {
        self.clock
    }
}
