//! The library's types, for this game.

use crate::World;

/// See [`kickback_protocol::ClientMessage`].
pub type ClientMessage = kickback_protocol::ClientMessage<World>;
/// See [`kickback_protocol::Command`].
pub type Command = kickback_protocol::Command<World>;
/// See [`kickback_protocol::Event`].
pub type Event = kickback_protocol::Event<World>;
/// See [`kickback_protocol::GameStart`].
pub type GameStart = kickback_protocol::GameStart<World>;
/// See [`kickback_protocol::Lobby`].
pub type Lobby = kickback_protocol::Lobby<World>;
/// See [`kickback_protocol::Log`].
pub type Log = kickback_protocol::Log<World>;
/// See [`kickback_protocol::MatchOver`].
pub type MatchOver = kickback_protocol::MatchOver<World>;
/// See [`kickback_protocol::MatchmakingRequest`].
pub type MatchmakingRequest = kickback_protocol::MatchmakingRequest<World>;
/// See [`kickback_protocol::RoomOptions`].
pub type RoomOptions = kickback_protocol::RoomOptions<World>;
/// See [`kickback_protocol::ServerMessage`].
pub type ServerMessage = kickback_protocol::ServerMessage<World>;
/// See [`kickback_protocol::Step`].
pub type Step = kickback_protocol::Step<World>;
/// See [`kickback_protocol::Summary`].
pub type Summary = kickback_protocol::Summary<World>;
