//! The ball game as the netcode library sees it.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, Hex64, State, Tick};
use serde::Serialize;

use crate::{
    BotLevel, FINGERPRINT, Input, MatchOptions, Phase, SEAT_COUNT, Settings, Step, Team, View,
    World,
};

/// Steps in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick.
pub const TICK: Duration = World::TICK;
/// The length of a lockstep frame.
pub const FRAME: Duration = World::FRAME;
/// No match outlasts this tick.
pub const MAX_TICK: Tick = World::MAX_TICK;

impl Game for World {
    type Settings = MatchOptions;
    type Input = Input;
    /// Goals, blue first.
    type Score = [u8; 2];
    type StandIn = BotLevel;

    const NAME: &str = "kickback";
    const FINGERPRINT: Hex64 = FINGERPRINT;
    const TICKS_PER_SECOND: u32 = TICKS_PER_SECOND;
    const SEATS: usize = SEAT_COUNT;
    const TEAMS: &[&str] = &[Team::Blue.name(), Team::Orange.name()];
    const LONGEST_MATCH: Duration = Duration::from_secs(300);
    const STEPS_WHEN_OVER: bool = true;
    const RESTARTS: bool = true;

    fn new(options: &MatchOptions, seed: u64) -> World {
        World::new(options.with_seed(seed))
    }

    fn step(&mut self, step: &Step) {
        World::step(self, step);
    }

    fn score(&self) -> [u8; 2] {
        self.status().score
    }

    fn is_over(&self) -> bool {
        self.status().phase == Phase::Over
    }

    fn with_press(held: Input, press: Input) -> Input {
        if press.has_press() {
            Input { aim: press.aim, buttons: press.buttons, ..held }
        } else {
            held.held()
        }
    }

    fn accept(options: MatchOptions) -> Result<MatchOptions, String> {
        Ok(MatchOptions { seconds: options.seconds.clamp(1, Settings::FULL_SECONDS), ..options })
    }

    /// A stranger cannot make a match short. The rest is the choice of whoever came first.
    fn compromise(first: &MatchOptions, second: &MatchOptions) -> MatchOptions {
        let agreed = first.seconds == second.seconds;
        MatchOptions {
            seconds: if agreed { first.seconds } else { Settings::FULL_SECONDS },
            ..*first
        }
    }

    fn stand_in(options: &MatchOptions) -> BotLevel {
        options.bot_level
    }

    fn clock(&self) -> u32 {
        self.status().clock
    }
}

impl State for World {
    type Snapshot = World;
    type View = View;

    fn save(&mut self) -> World {
        self.clone()
    }

    fn load(&mut self, snapshot: World) {
        *self = snapshot;
    }

    fn view(&self) -> View {
        World::view(self)
    }

    fn fields(&self) -> impl Serialize {
        self.named_fields()
    }

    fn hash(&self) -> Hex64 {
        World::hash(self)
    }
}
