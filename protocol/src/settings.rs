//! What is chosen before a match: its mode, arena, length and bots.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{MAX_SEATS, ParseError, Seat};

/// An enum whose variants have one lower-case name for flags, menus and JSON.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$attr:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$attr])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every choice, in menu order.
            pub const ALL: &[$name] = &[$($name::$variant),+];
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $($name::$variant => $text,)+ })
            }
        }

        impl FromStr for $name {
            type Err = ParseError;
            fn from_str(text: &str) -> Result<Self, ParseError> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($text => Ok($name::$variant),)+
                    _ => Err(ParseError(format!("the {} are: {}", $what, [$($text),+].join(", ")))),
                }
            }
        }
    };
}

choice! {
    /// How the log gets agreed.
    Mode, "modes" {
        /// The room broadcasts 30 frames a second, and nobody predicts.
        #[default]
        Lockstep = "lockstep",
        /// Peers exchange inputs, predict, and re-simulate after a wrong guess.
        Rollback = "rollback",
    }
}

choice! {
    /// Where a match is played.
    Arena, "arenas" {
        /// A ball, two goals, ramps and about 50 crates.
        #[default]
        Pitch = "pitch",
        /// A walled table with 19 balls; each player is one more.
        Table = "table",
        /// The pitch with 500 crates.
        Rubble = "rubble",
    }
}

choice! {
    /// How well a bot plays.
    BotLevel, "bot levels" {
        /// Slow to react, and a poor shot.
        Easy = "easy",
        /// The level that stands in for absent players.
        #[default]
        Normal = "normal",
        /// Quick, accurate and defensive.
        Hard = "hard",
    }
}

/// What a world is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The arena.
    pub arena: Arena,
    /// Places the crates and seeds the world's random numbers.
    pub seed: u64,
    /// The length of regular time.
    pub seconds: u16,
}

impl Settings {
    /// The length of a full match, and the longest.
    pub const FULL_SECONDS: u16 = 180;

    /// A full-length match.
    pub fn new(arena: Arena, seed: u64) -> Settings {
        Settings { arena, seed, seconds: Settings::FULL_SECONDS }
    }
}

/// What a room's host chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RoomOptions {
    /// The netcode.
    pub mode: Mode,
    /// The arena.
    pub arena: Arena,
    /// The length of regular time, from 1 to 180.
    pub seconds: u16,
    /// Whether a lockstep frame waits for every player's command.
    pub strict: bool,
    /// How many of the empty seats bots fill.
    pub bots: u8,
    /// How well they play.
    pub bot_level: BotLevel,
}

impl RoomOptions {
    /// These options with every number inside its range.
    pub fn clamped(self) -> RoomOptions {
        let seconds = self.seconds.clamp(1, Settings::FULL_SECONDS);
        RoomOptions { seconds, bots: self.bots.min(MAX_SEATS as u8 - 1), ..self }
    }

    /// The seats that bots fill when players hold `taken`. Each bot joins the smaller team.
    pub fn bot_seats(self, taken: impl IntoIterator<Item = Seat>) -> Vec<Seat> {
        let mut filled = Vec::from_iter(taken);
        let players = filled.len();
        for _ in 0..self.bots {
            let team_size = |seat: &Seat| filled.iter().filter(|s| s.team() == seat.team()).count();
            let free = Seat::ALL.into_iter().filter(|seat| !filled.contains(seat));
            let seat = free.min_by_key(team_size);
            filled.extend(seat);
        }
        filled.split_off(players)
    }
}

impl Default for RoomOptions {
    fn default() -> RoomOptions {
        RoomOptions {
            mode: Mode::default(),
            arena: Arena::default(),
            seconds: Settings::FULL_SECONDS,
            strict: false,
            bots: 0,
            bot_level: BotLevel::default(),
        }
    }
}
