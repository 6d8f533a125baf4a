//! What is chosen before a match: its mode, its bots, and the game's own settings.

use std::{fmt, str::FromStr};

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, GameExt, ParseError, Seat, inline::inline_settings};

/// How the log gets agreed.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The room broadcasts each frame's inputs, and nobody predicts.
    #[default]
    Lockstep,
    /// Peers exchange inputs, predict, and re-simulate after a wrong guess.
    Rollback,
}

impl Mode {
    /// Both, in menu order.
    pub const ALL: &[Mode] = &[Mode::Lockstep, Mode::Rollback];
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Mode::Lockstep => "lockstep",
            Mode::Rollback => "rollback",
        })
    }
}

impl FromStr for Mode {
    type Err = ParseError;
    fn from_str(text: &str) -> Result<Mode, ParseError> {
        crate::parse_choice(text, "modes", Mode::ALL)
    }
}

/// What a room's host chooses.
#[derive_where(Clone, Debug, Default, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", bound = "", default)]
pub struct RoomOptions<G: Game> {
    /// The netcode.
    pub mode: Mode,
    /// Whether a lockstep frame waits for every player's command.
    pub strict: bool,
    /// How many of the free seats are logged as absent, for the game's stand-ins to play.
    pub bots: u8,
    /// The game's own.
    #[serde(skip)]
    pub settings: G::Settings,
}

inline_settings!(RoomOptions);

impl<G: Game<Settings: Copy>> Copy for RoomOptions<G> {}

impl<G: Game> RoomOptions<G> {
    /// These options as a room will use them, or why it will not.
    pub fn accept(self) -> Result<Self, String> {
        let bots = self.bots.min(G::SEATS as u8 - 1);
        Ok(RoomOptions { settings: G::accept(self.settings)?, bots, ..self })
    }

    /// The seats that bots fill when players hold `taken`. Each bot joins the smallest team.
    pub fn bot_seats(&self, taken: impl IntoIterator<Item = Seat>) -> Vec<Seat> {
        let mut filled = Vec::from_iter(taken);
        let players = filled.len();
        for _ in 0..self.bots {
            let team_size = |&seat: &Seat| {
                filled.iter().filter(|&&other| G::team_of(other) == G::team_of(seat)).count()
            };
            let seat = G::seats().filter(|seat| !filled.contains(seat)).min_by_key(team_size);
            filled.extend(seat);
        }
        filled.split_off(players)
    }
}
