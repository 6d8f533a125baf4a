//! What a game tells the library about itself.

use std::{fmt::Debug, time::Duration};

use serde::{Serialize, de::DeserializeOwned};

use crate::{HASH_INTERVAL, Hex64, Mode, Seat, State, Step, Tick};

/// The most seats that a game can have.
pub const MAX_SEATS: usize = 64;
/// The most players in a rollback match. Each sends every input to every other.
pub const MAX_ROLLBACK_SEATS: usize = 8;
/// The longest that a match can last. It bounds the log, and the time to catch up with it.
pub const MAX_MATCH: Duration = Duration::from_secs(3600);
/// The largest input, as `size_of` counts it.
pub const MAX_INPUT_BYTES: usize = 32;

/// Something of the game's that travels in messages.
pub trait Data:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T> Data for T where
    T: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// A deterministic game. The type that implements this is the game's whole state at one tick.
///
/// The same settings, seed and steps must give the same state on every machine. A state that
/// derives `Clone` and `Serialize` is a [`State`] already.
pub trait Game: State + Sized {
    /// What a room's host chooses: a struct with named fields, or `()`. In JSON its fields stand
    /// beside the room's own, such as `mode` and `seed`, so they need other names.
    type Settings: Data;
    /// What one player does in one tick. The default is doing nothing. `Copy` bounds its size, and
    /// `Eq` keeps out floats. Any value can arrive, since anyone can write a client.
    type Input: Data + Copy + Eq;
    /// How the match stands, and in the end its outcome.
    type Score: Data + Copy + Eq;
    /// What the log says about a seat whose player is absent, such as a bot's level. Often `()`.
    type StandIn: Data + Copy + Eq;

    /// One lower-case word, for the server's messages and for saved logs.
    const NAME: &str;
    /// Changes whenever the rules do. Players share a room only if theirs are equal. See
    /// [`fingerprint`](crate::fingerprint).
    const FINGERPRINT: Hex64;
    /// Steps in a second, from 20 to 60. A lockstep frame is two of them. For finer physics, take
    /// several substeps in each.
    const TICKS_PER_SECOND: u32 = 60;
    /// The most players, from 2 to [`MAX_SEATS`]. Rollback takes [`MAX_ROLLBACK_SEATS`] of them.
    const SEATS: usize = 8;
    /// The teams' names, or none if all play for themselves. Seats take turns between the teams.
    const TEAMS: &[&str] = &[];
    /// A match ends after this long, whatever the game says. At most [`MAX_MATCH`].
    const LONGEST_MATCH: Duration = Duration::from_secs(600);
    /// The log runs on for a moment after a match is over. With `true` the game gets those steps
    /// too, for a celebration, and must itself keep its score from changing.
    const STEPS_WHEN_OVER: bool = false;
    /// Whether [`step`](Game::step) obeys [`Event::Restart`](crate::Event::Restart). If not, a match
    /// that would need one is void.
    const RESTARTS: bool = false;

    /// The state at tick 0, with every seat free. The settings have passed [`Game::accept`].
    fn new(settings: &Self::Settings, seed: u64) -> Self;

    /// Applies one entry of the log: first its events, then each seat's input.
    fn step(&mut self, step: &Step<Self>);

    /// How the match stands now.
    fn score(&self) -> Self::Score;

    /// Whether the match has ended. Once true, it stays true.
    fn is_over(&self) -> bool;

    /// Says which part of an input is which: it returns the held part of `held`, with the one-shot
    /// part of `press`.
    ///
    /// The *held* part is sticks, aim and buttons that are down. It lasts until it changes, and the
    /// newest value always wins. The *one-shot* part is a press or an order. Each reaches exactly
    /// one tick, in the order given. Unless a game says otherwise, all of its input is held.
    fn with_press(held: Self::Input, press: Self::Input) -> Self::Input {
        let _ = press;
        held
    }

    /// Checks settings that came from a stranger. It returns them as they will be used, or a
    /// sentence that says what is wrong. What it returns must pass it again unchanged.
    fn accept(settings: Self::Settings) -> Result<Self::Settings, String> {
        Ok(settings)
    }

    /// The settings of a quick match. Whatever could be used against a stranger should need both
    /// players to ask for it. Unless a game says otherwise, everything does.
    fn compromise(first: &Self::Settings, second: &Self::Settings) -> Self::Settings {
        if first == second { first.clone() } else { Self::Settings::default() }
    }

    /// Who stands in for absent players under these settings.
    fn stand_in(settings: &Self::Settings) -> Self::StandIn {
        let _ = settings;
        Self::StandIn::default()
    }

    /// The game's own match clock, which a restart goes on from. See [`Game::RESTARTS`].
    fn clock(&self) -> u32 {
        0
    }
}

/// What follows from a [`Game`]'s description. Every game has it.
///
/// A game may be at each of the library's limits, but one that is past any does not build:
///
/// ```
/// # use {kickback_protocol::GameExt, kickback_toy::Toy};
/// assert_eq!(Toy::<60, 64, 3600>::MAX_TICK.0, 216_000);
/// ```
///
/// ```compile_fail,E0080
/// # use {kickback_protocol::GameExt, kickback_toy::Toy};
/// assert_eq!(Toy::<60, 65, 3600>::MAX_TICK.0, 216_000);
/// ```
pub trait GameExt: Game {
    /// The length of a tick.
    const TICK: Duration =
        Duration::from_nanos(1_000_000_000_u64.div_ceil(Self::TICKS_PER_SECOND as u64));
    /// The length of a lockstep frame: two ticks.
    const FRAME: Duration = Self::TICK.saturating_mul(2);
    /// The last tick of the longest match. It is one whose hash is reported.
    const MAX_TICK: Tick = {
        check_limits::<Self>();
        let ticks = Self::LONGEST_MATCH.as_secs() as u32 * Self::TICKS_PER_SECOND;
        Tick(ticks.next_multiple_of(HASH_INTERVAL))
    };

    /// Every seat, in order.
    fn seats() -> impl DoubleEndedIterator<Item = Seat> + ExactSizeIterator + Clone {
        Seat::first(Self::SEATS)
    }

    /// How many players a match in this mode can have.
    fn capacity(mode: Mode) -> usize {
        match mode {
            Mode::Lockstep => Self::SEATS,
            Mode::Rollback => Self::SEATS.min(MAX_ROLLBACK_SEATS),
        }
    }

    /// The seat's place in [`Game::TEAMS`]. In a game without teams it is 0 for all.
    fn team_of(seat: Seat) -> usize {
        seat.index() % Self::TEAMS.len().max(1)
    }

    /// What is left of an input on the next tick: its held part.
    fn held(input: Self::Input) -> Self::Input {
        Self::with_press(input, Self::Input::default())
    }

    /// Whether an input has a one-shot part.
    fn has_press(input: Self::Input) -> bool {
        Self::with_press(Self::Input::default(), input) != Self::Input::default()
    }
}

impl<G: Game> GameExt for G {}

/// A game past one of the library's limits does not compile, and the error says which.
const fn check_limits<G: Game>() {
    assert!(matches!(G::SEATS, 2..=MAX_SEATS), "a game has 2 to 64 SEATS");
    assert!(G::TEAMS.len() <= G::SEATS, "a game cannot have more TEAMS than SEATS");
    assert!(matches!(G::TICKS_PER_SECOND, 20..=60), "a game has 20 to 60 TICKS_PER_SECOND");
    let seconds = G::LONGEST_MATCH.as_secs();
    assert!(
        seconds >= 1 && seconds <= MAX_MATCH.as_secs(),
        "a game's LONGEST_MATCH is from a second to an hour"
    );
    assert!(size_of::<G::Input>() <= MAX_INPUT_BYTES, "a game's Input has at most 32 bytes");
}
