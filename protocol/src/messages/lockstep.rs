//! Lockstep's inputs and frames, and reading the log in either mode.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Event, Frame, Game, Seat, Step, Tick};

/// A player's input has changed. In a strict room, their command for one frame.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub struct PlayerInput<G: Game> {
    /// The sender's own seat.
    pub player_id: Seat,
    /// The frame that it is for. With none, or a closed one, it lands in the next open frame.
    pub frame: Option<Frame>,
    /// The input.
    pub input: G::Input,
}

/// One seat's part of a [`FrameInput`].
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub struct SeatInput<G: Game> {
    /// The seat.
    pub player_id: Seat,
    /// Its input.
    pub input: G::Input,
}

/// A closed frame.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct FrameInput<G: Game> {
    /// Counts up from 0.
    pub frame: Frame,
    /// JSON lists every player; the compact codec lists only changes. Unlisted seats hold.
    pub players: Vec<SeatInput<G>>,
    /// Usually none.
    pub events: Vec<Event<G>>,
}

impl<G: Game> FrameInput<G> {
    /// The frame's two log entries, given the entry before them.
    pub fn steps(&self, previous: &Step<G>) -> [Step<G>; 2] {
        let mut first = Step { events: self.events.clone(), ..previous.held() };
        for player in &self.players {
            first.inputs[player.player_id.index()] = player.input;
        }
        let second = first.held();
        [first, second]
    }
}

/// Asks for the next [`LogChunk`](crate::LogChunk). Once a chunk reaches the end of the log, and so
/// is shorter than [`MAX_CHUNK_TICKS`](crate::MAX_CHUNK_TICKS), the rest follows unasked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FetchLog {
    /// The first tick that the client lacks.
    pub from: Tick,
}
