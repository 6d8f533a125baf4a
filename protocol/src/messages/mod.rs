//! Every message between a client and the server, with its tag.

mod checks;
mod entry;
mod lobby;
mod lockstep;
mod matches;
mod rollback;
mod seats;

pub use checks::*;
pub use entry::*;
pub use lobby::*;
pub use lockstep::*;
pub use matches::*;
pub use rollback::*;

use crate::{Game, LogChunk, framing::messages};

messages! {
    /// A message from a client.
    ClientMessage {
        1 => MatchmakingRequest<G>,
        3 => PlayerInput<G>,
        5 => StateHash<G>,
        10 => Command<G>,
        11 => Ping,
        12 => FetchLog,
        30 => OwnInputs<G>,
        31 => EpochReport<G>,
        32 => Forward,
        38 => InterimReport<G>,
    }
}

messages! {
    /// A message from the server.
    ServerMessage {
        2 => GameStart<G>,
        4 => FrameInput<G>,
        6 => PlayerEliminated,
        7 => MatchFound,
        8 => Refused,
        9 => MatchOver<G>,
        20 => Welcome,
        21 => Lobby<G>,
        22 => Pong,
        23 => LogChunk<G>,
        24 => Desync<G>,
        25 => SeatName,
        26 => Guests,
        27 => Declined,
        32 => Forward,
        33 => EpochStop,
        34 => EpochStart,
        35 => EpochResume,
        36 => MissingInputs<G>,
        37 => ReportWanted,
        39 => Contradicted,
    }
}
