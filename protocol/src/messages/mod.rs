//! Every message between a client and the server, with its tag.

mod checks;
mod entry;
mod lobby;
mod lockstep;
mod matches;
mod rollback;

pub use checks::*;
pub use entry::*;
pub use lobby::*;
pub use lockstep::*;
pub use matches::*;
pub use rollback::*;

use crate::{LogChunk, framing::messages};

messages! {
    /// A message from a client.
    ClientMessage {
        1 => MatchmakingRequest,
        3 => PlayerInput,
        5 => StateHash,
        10 => Command,
        11 => Ping,
        12 => FetchLog,
        30 => OwnInputs,
        31 => EpochReport,
        32 => Forward,
        38 => InterimReport,
    }
}

messages! {
    /// A message from the server.
    ServerMessage {
        2 => GameStart,
        4 => FrameInput,
        6 => PlayerEliminated,
        7 => MatchFound,
        8 => Refused,
        9 => MatchOver,
        20 => Welcome,
        21 => Lobby,
        22 => Pong,
        23 => LogChunk,
        24 => Desync,
        25 => SeatName,
        26 => Guests,
        32 => Forward,
        33 => EpochStop,
        34 => EpochStart,
        35 => EpochResume,
        36 => MissingInputs,
        37 => ReportWanted,
        39 => Contradicted,
    }
}
