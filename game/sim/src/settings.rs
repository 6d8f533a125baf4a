//! What is chosen before a match: its arena, length and bots.

use std::{fmt, str::FromStr};

use kickback_protocol::{ParseError, parse_choice};
use serde::{Deserialize, Serialize};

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
                parse_choice(text, $what, $name::ALL)
            }
        }
    };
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

/// What a room's host chooses of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchOptions {
    /// The arena.
    pub arena: Arena,
    /// The length of regular time, from 1 to 180.
    pub seconds: u16,
    /// How well bots play.
    pub bot_level: BotLevel,
}

impl MatchOptions {
    /// What the world of a match with this seed is built from.
    pub fn with_seed(self, seed: u64) -> Settings {
        Settings { arena: self.arena, seed, seconds: self.seconds }
    }
}

impl Default for MatchOptions {
    fn default() -> MatchOptions {
        let (arena, bot_level) = Default::default();
        MatchOptions { arena, seconds: Settings::FULL_SECONDS, bot_level }
    }
}
