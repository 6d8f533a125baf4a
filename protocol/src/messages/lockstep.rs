//! Lockstep's inputs and frames, and reading the log in either mode.

use serde::{Deserialize, Serialize};

use crate::{Event, Frame, Input, Seat, Step, Tick};

/// A player's input has changed. In a strict room, their command for one frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlayerInput {
    /// The sender's own seat.
    pub player_id: Seat,
    /// The frame that it is for. With none, or a closed one, it lands in the next open frame.
    pub frame: Option<Frame>,
    /// The input.
    pub input: Input,
}

/// One seat's part of a [`FrameInput`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeatInput {
    /// The seat.
    pub player_id: Seat,
    /// Its input.
    pub input: Input,
}

/// A closed frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameInput {
    /// Counts up from 0.
    pub frame: Frame,
    /// JSON lists every player; the compact codec lists only changes. Unlisted seats hold.
    pub players: Vec<SeatInput>,
    /// Usually none.
    pub events: Vec<Event>,
}

impl FrameInput {
    /// The frame's two log entries, given the entry before them.
    pub fn steps(&self, previous: &Step) -> [Step; 2] {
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
