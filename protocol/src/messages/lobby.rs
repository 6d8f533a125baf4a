//! Getting into a room, waiting there, and the start and end of a match.

use serde::{Deserialize, Serialize};

use crate::{Hex64, Mode, Name, Refusal, RoomCode, RoomOptions, Seat, Settings, Team, Tick, Token};

/// A connection's first message, both to quick match and to a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchmakingRequest {
    /// The fingerprint of the client's rules. A client without one runs no simulation: it fits any
    /// room, and nobody waits for its hashes.
    pub fingerprint: Option<Hex64>,
    /// The player's name.
    pub name: Name,
    /// The options, if this request creates the room. Quick match pairs by their mode.
    pub options: RoomOptions,
    /// The first match's seed, if this request creates the room.
    pub seed: Option<u64>,
    /// If this request creates the room, its first match starts once this many players are in it.
    /// With 0 it waits until all are ready.
    pub players: u8,
    /// Whether to create the room if it does not exist.
    pub create: bool,
    /// Watch without a seat.
    pub spectate: bool,
    /// The player is not looking, so a match starts with a bot in their seat.
    pub away: bool,
    /// Gets a seat back.
    pub token: Option<Token>,
    /// With a token: the rollback epoch that this client is still playing over direct links.
    pub epoch: Option<u32>,
}

impl Default for MatchmakingRequest {
    fn default() -> MatchmakingRequest {
        MatchmakingRequest {
            fingerprint: None,
            name: Name::default(),
            options: RoomOptions::default(),
            seed: None,
            players: 2,
            create: true,
            spectate: false,
            away: false,
            token: None,
            epoch: None,
        }
    }
}

/// Quick match's only answer: the room where the pair should meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchFound {
    /// A fresh code.
    pub code: RoomCode,
}

/// The last message of a connection that the server closes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    /// The cause, for programs.
    pub reason: Refusal,
    /// The cause, for people.
    pub message: String,
}

impl Refused {
    /// A refusal with a detail after its usual sentence.
    pub fn because(reason: Refusal, detail: impl std::fmt::Display) -> Refused {
        Refused { reason, message: format!("{reason} ({detail})") }
    }
}

impl From<Refusal> for Refused {
    fn from(reason: Refusal) -> Refused {
        Refused { reason, message: reason.to_string() }
    }
}

/// Where rollback peers find each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rendezvous {
    /// The base URL of the signaling service, to which a client adds `/CODE`. Without one it is
    /// `/signal` on this server.
    pub signaling: Option<String>,
    /// The UDP port where this server answers STUN.
    pub stun_port: Option<u16>,
    /// Outside `stun:` and `turn:` URLs that the host named.
    pub ice_servers: Vec<String>,
    /// The user name and password for those TURN servers.
    pub ice_login: Option<(String, String)>,
}

/// A room's first message to a member, sent again when their seat changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Welcome {
    /// The member's seat; none for a spectator.
    pub player_id: Option<Seat>,
    /// For rollback.
    pub rendezvous: Rendezvous,
}

/// Whether a seat's player is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Presence {
    /// In control of the seat.
    Here,
    /// Hidden, behind or catching up; a bot plays the seat.
    Away,
    /// Disconnected; a bot plays the seat while it is kept for them.
    Gone,
}

/// One player in a [`Lobby`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Player {
    /// Their seat, which decides their team.
    pub player_id: Seat,
    /// Their name.
    pub name: Name,
    /// Their round trip to the room, as they measure it.
    pub ping_ms: u16,
    /// Whether they are ready for the next match.
    pub ready: bool,
    /// Whether they are there.
    pub presence: Presence,
    /// Their id in the signaling service.
    pub peer: Option<PeerId>,
}

/// The UUID that the signaling service gave a peer.
pub type PeerId = [u8; 16];

/// Who is in the room. Sent to all on every change, during matches too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lobby {
    /// The options for the next match, and of a running one.
    pub options: RoomOptions,
    /// The player who may change them: the one who has been here longest.
    pub host: Option<Seat>,
    /// The players, by seat. Bots are not listed.
    pub players: Vec<Player>,
    /// How many are watching.
    pub spectators: u32,
}

impl Lobby {
    /// The player in `seat`.
    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.player_id == seat)
    }
}

/// Something that a member asks of the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// Be ready, or not, for the next match or a rematch. It starts when all players are.
    Ready(bool),
    /// Change one's name.
    Rename(Name),
    /// Move to a free seat of this team, between matches.
    Team(Team),
    /// Hand the seat to a bot, or take it back once caught up.
    Away(bool),
    /// Tell the others one's id in the signaling service.
    Peer(PeerId),
    /// Give up the seat for good.
    Leave,
    /// Host only, between matches: change the options.
    Configure(RoomOptions),
    /// Host only: start without waiting for the others.
    Start,
    /// Host only: remove a player.
    Remove(Seat),
}

/// A match begins, or is running as a member arrives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameStart {
    /// New and random for each match.
    pub match_id: Hex64,
    /// The member's seat; none for a spectator.
    pub player_id: Option<Seat>,
    /// Gets that seat back.
    pub token: Option<Token>,
    /// The netcode.
    pub mode: Mode,
    /// Whether lockstep frames wait for commands.
    pub strict: bool,
    /// The arena.
    pub arena: crate::Arena,
    /// The world's seed.
    pub seed: u64,
    /// The length of regular time.
    pub seconds: u16,
    /// None if the match starts now, and its log follows unasked. Otherwise how long the log is:
    /// the member fetches it, and a player then asks for the seat with [`Command::Away`].
    pub log_end: Option<Tick>,
    /// For `StateHash`. It starts at 0 in a room, and rises with each match and [`Desync`](crate::Desync).
    pub round: u32,
}

impl GameStart {
    /// What to build the world from.
    pub fn settings(&self) -> Settings {
        Settings { arena: self.arena, seed: self.seed, seconds: self.seconds }
    }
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
    /// Their world kept differing from the majority's.
    OutOfSync,
}

/// The end of a match. The room is a lobby again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchOver {
    /// The last agreed score, blue first.
    pub score: [u8; 2],
    /// Why the match does not count, if it does not.
    pub void: Option<String>,
}
