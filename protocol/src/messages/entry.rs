//! Getting into a room, by quick match or by its code, and back into it.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, GameExt, Hex64, Mode, Name, Refusal, RoomCode, RoomOptions, Seat, Token};

/// Begins every code that quick match gives out. No other generated code has a zero.
const QUICK_PREFIX: &str = "Q0";

/// How many entries of [`MatchmakingRequest::stood_up`] count.
pub const MAX_STOOD_UP: usize = 16;

/// A connection's first message, both to quick match and to a room.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", default, rename_all = "camelCase")]
pub struct MatchmakingRequest<G: Game> {
    /// The fingerprint of the client's rules. A client without one runs no simulation: it fits any
    /// room, and nobody waits for its hashes.
    pub fingerprint: Option<Hex64>,
    /// The player's name.
    pub name: Name,
    /// The options, if this request creates the room. Quick match pairs by their mode.
    pub options: RoomOptions<G>,
    /// The first match's seed, if this request creates the room.
    pub seed: Option<u64>,
    /// If this request creates the room, its first match starts once this many players are in it.
    /// With 0 it waits until all are ready.
    pub players: u8,
    /// Whether to create the room if it does not exist.
    pub create: bool,
    /// Watch without a seat.
    pub spectate: bool,
    /// The player is not looking, so a match starts with their seat absent.
    pub away: bool,
    /// Makes this connection the member that the token was given to, with their seat.
    pub token: Option<Token>,
    /// With a token: the rollback epoch that this client is still playing over direct links.
    pub epoch: Option<u32>,
    /// With a token: which of a running client's attempts to reconnect this is.
    pub reconnect: Option<Reconnect>,
    /// To quick match: its latest answers whose rivals never came, newest first.
    pub stood_up: Vec<MatchFound>,
}

impl<G: Game> Default for MatchmakingRequest<G> {
    fn default() -> MatchmakingRequest<G> {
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
            reconnect: None,
            stood_up: Vec::new(),
        }
    }
}

/// Puts a member's connections in order. After an outage, an attempt that the client has given up on
/// may reach the room later than the one that it uses, and must not replace that one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reconnect {
    /// From the client's [`Welcome`].
    pub visit: u32,
    /// Counts the client's attempts, from 1.
    pub attempt: u32,
}

/// Quick match's only answer: the room where the pair should meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchFound {
    /// A fresh code.
    pub code: RoomCode,
    /// Lets quick match know the rival again if they never come. It tells a client nothing.
    #[serde(default)]
    pub rival: Hex64,
}

impl RoomCode {
    /// A code for a quick match. Its form tells any server that the room is for two strangers.
    pub fn generate_quick(random: u64) -> RoomCode {
        let code = format!("{QUICK_PREFIX}{}", RoomCode::generate(random));
        code.parse().expect("ten letters or digits")
    }

    /// Whether quick match gave this code out. Such a room has two seats and no host.
    pub fn is_quick(&self) -> bool {
        self.as_str().starts_with(QUICK_PREFIX)
    }

    /// How many players the room holds. A quick match is one against one, so that more sockets do
    /// not give a stranger more seats.
    pub fn capacity<G: Game>(&self, mode: Mode) -> usize {
        if self.is_quick() { 2 } else { G::capacity(mode) }
    }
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
    /// Says who this member is, on any later connection.
    pub token: Token,
    /// Counts the times that a newly started client has come in as this member.
    pub visit: u32,
    /// How long the room keeps a seat once it has seen its player's socket close.
    pub seat_kept_ms: u32,
}
