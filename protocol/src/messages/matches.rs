//! The start of a match, who plays in it, and its end.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, Hex64, Mode, Name, Seat, Tick, Token, inline::inline_settings};

/// A match begins, or is running as a member arrives.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", bound = "", rename_all = "camelCase")]
pub struct GameStart<G: Game> {
    /// New and random for each match.
    pub match_id: Hex64,
    /// The member's seat; none for a spectator.
    pub player_id: Option<Seat>,
    /// The member's token, which now names this match.
    pub token: Option<Token>,
    /// The netcode.
    pub mode: Mode,
    /// Whether lockstep frames wait for commands.
    pub strict: bool,
    /// The game's own, as the room has accepted them.
    #[serde(skip)]
    pub settings: G::Settings,
    /// The seed of the game's random numbers.
    pub seed: u64,
    /// None if the match starts now, and its log follows unasked. Otherwise how long the log is:
    /// the member fetches it, and a player then asks for the seat with [`Command::Away`](crate::Command::Away).
    pub log_end: Option<Tick>,
    /// For `StateHash`. It starts at 0 in a room, and rises with each match and each repair.
    pub round: u32,
}

inline_settings!(GameStart);

/// Who plays a seat from this tick on, whenever they are not absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeatName {
    /// The entry of the log in which they took the seat.
    pub tick: Tick,
    /// The seat.
    pub player_id: Seat,
    /// Their name then.
    pub name: Name,
}

/// A player has lost their seat for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlayerEliminated {
    /// The seat.
    pub player_id: Seat,
    /// Why.
    pub reason: Elimination,
}

/// Why a player lost their seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Elimination {
    /// They said so.
    Left,
    /// Their socket closed, and they did not come back in time.
    TimedOut,
    /// The host removed them.
    Removed,
    /// Their state was still wrong after a repair.
    OutOfSync,
}

/// The end of a match. The room is a lobby again.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct MatchOver<G: Game> {
    /// The outcome.
    pub score: G::Score,
    /// Why the match does not count, if it does not.
    pub void: Option<String>,
    /// Whether the server vouches for the result: it simulated the log, or all who played agree.
    #[serde(default)]
    pub verified: bool,
}
