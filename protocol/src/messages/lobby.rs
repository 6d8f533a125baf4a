//! Who is in a room, and what members ask of it.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, Name, RoomOptions, Seat};

/// Whether a seat's player is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Presence {
    /// In control of the seat.
    Here,
    /// Hidden, behind or catching up. The log has the seat as absent.
    Away,
    /// Disconnected. The log has the seat as absent while it is kept for them.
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
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub struct Lobby<G: Game> {
    /// The options for the next match, and of a running one.
    pub options: RoomOptions<G>,
    /// The player who may change them: the one seated longest. A quick match has none.
    pub host: Option<Seat>,
    /// The players, by seat. Bots are not listed.
    pub players: Vec<Player>,
    /// How many are watching.
    pub spectators: u32,
}

impl<G: Game> Lobby<G> {
    /// The player in `seat`.
    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.player_id == seat)
    }
}

/// A room's number for one of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberId(pub u32);

/// Someone without a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    /// What the host's commands call them.
    pub id: MemberId,
    /// Their name.
    pub name: Name,
}

/// Whom the host may remove or readmit, besides the players. Sent to the host when it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guests {
    /// The spectators.
    pub watching: Vec<Guest>,
    /// Those who were removed, and stay out until the host readmits them.
    pub removed: Vec<Guest>,
}

/// Something that a member asks of the room.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub enum Command<G: Game> {
    /// Be ready, or not, for the next match or a rematch. It starts when all players are.
    Ready(bool),
    /// Change one's name.
    Rename(Name),
    /// Move to a free seat of the team with this name, between matches.
    Team(String),
    /// Leave the seat absent, or take it back once caught up.
    Away(bool),
    /// Tell the others one's id in the signaling service.
    Peer(PeerId),
    /// Give up the seat for good.
    Leave,
    /// Host only, between matches: change the options.
    Configure(RoomOptions<G>),
    /// Host only: start without waiting for the others.
    Start,
    /// Host only: remove a player.
    Remove(Seat),
    /// Host only: remove a spectator.
    RemoveSpectator(MemberId),
    /// Host only: let someone who was removed come in again.
    Readmit(MemberId),
    /// For a spectator: take a free seat.
    Sit,
}

/// The room has not taken the options in a [`Command::Configure`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declined {
    /// Why, for people.
    pub message: String,
}
