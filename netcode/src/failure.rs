//! Why a client has stopped.

use kickback_protocol::{DecodeError, Refusal, Refused};

/// The end of a visit. Its `Display` is the sentence for the player.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// The player asked for it.
    #[error("You left the room.")]
    Left,
    /// No room ever answered, for the reason in this sentence.
    #[error("{0}")]
    Unreachable(String),
    /// The server closed the connection, and said why.
    #[error("{}", .0.message)]
    Refused(Refused),
    /// The room stayed out of reach for longer than it keeps a seat.
    #[error("Lost the connection to the server.")]
    ServerLost,
    /// A rollback match went on without its room, until a peer was lost too.
    #[error("Lost the server, and then the link to another player.")]
    PeerLost,
    /// The server is back, but has forgotten the match.
    #[error("The server no longer has this match.")]
    MatchGone,
    /// A message could not be read.
    #[error("The server speaks another protocol ({0}). Reload the page or update.")]
    Protocol(DecodeError),
    /// A message about the match contradicts itself.
    #[error("The server sent a match log that makes no sense.")]
    BadLog,
    /// [`Game::accept`](crate::Game::accept) refuses or changes the settings of a match that has started.
    #[error("The room has started a match with settings that this game does not accept.")]
    BadSettings,
}

impl Failure {
    /// The server's reason, if it refused.
    pub fn refusal(&self) -> Option<Refusal> {
        match self {
            Failure::Refused(refused) => Some(refused.reason),
            _ => None,
        }
    }
}
