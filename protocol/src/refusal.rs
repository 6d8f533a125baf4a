//! Why a server closes a connection.

use serde::{Deserialize, Serialize};

/// The cause of a refusal, for programs. Its `Display` is the sentence for people.
///
/// New causes go last. The compact codec numbers them, and an older page must still read
/// `WrongVersion`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant's message says what it means")]
pub enum Refusal {
    #[error("There is no room with that code. Check the code, or ask for a new invite.")]
    NoSuchRoom,
    #[error("That room is full: every seat is taken. You can still watch.")]
    RoomFull,
    #[error("That room has all the spectators it can take.")]
    TooManySpectators,
    #[error(
        "This room runs another version of the game. Reload the page or update, on both sides."
    )]
    WrongVersion,
    #[error("The host removed you from the room. You can come in again when they allow it.")]
    Removed,
    #[error("Your seat was taken over from another window.")]
    Replaced,
    #[error("The server could not read a message.")]
    Malformed,
    #[error("A message broke the rules of the protocol.")]
    Violation,
    #[error("A message was too large.")]
    TooLarge,
    #[error("Messages came too fast.")]
    TooFast,
    #[error("The connection fell too far behind in reading.")]
    TooSlow,
    #[error("The connection took too long to say what it wants.")]
    Timeout,
    #[error("Too many connections from your address.")]
    TooManyConnections,
    #[error("Too many room codes were tried from your address. Wait a minute.")]
    TooManyGuesses,
    #[error("The server has all the rooms it can take. Try again later.")]
    ServerFull,
    #[error("The server is shutting down. Try again in a moment.")]
    ShuttingDown,
    #[error("The room failed on the server. Start a new one.")]
    RoomFailed,
    #[error("Too many rooms are open from your address. Close one, or wait a minute.")]
    TooManyRooms,
    #[error("Rooms were entered too often from your address. Wait a minute.")]
    TooManyJoins,
    #[error("A room cannot have those options.")]
    BadOptions,
}
