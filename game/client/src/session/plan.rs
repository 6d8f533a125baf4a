//! Where the player wants to go, and as whom.

use std::str::FromStr;

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::{Name, RoomCode, Token};
use kickback_sim::{MatchmakingRequest, RoomOptions};
use kickback_visit::Request;

/// A room's code, or a link that names its server too.
#[derive(Clone)]
pub struct Invite {
    /// The server in the link.
    pub server: Option<ServerUrl>,
    /// The room.
    pub code: RoomCode,
}

impl FromStr for Invite {
    type Err = String;

    fn from_str(text: &str) -> Result<Invite, String> {
        let code = text.parse::<RoomCode>().map_err(|error| error.to_string())?;
        let server = RoomCode::in_link(text).map(|_| text.parse::<ServerUrl>()).transpose();
        Ok(Invite { server: server.map_err(|error| error.to_string())?, code })
    }
}

/// What the menu is set to.
#[derive(Resource)]
pub struct Choices {
    /// The player's name in this window, which `--name` may set apart from the stored one.
    pub name: Name,
    /// For a room that the player creates.
    pub options: RoomOptions,
}

/// The ways into a match.
#[derive(Clone, PartialEq)]
pub enum Destination {
    /// Whoever else is waiting.
    QuickMatch,
    /// A room on the server.
    Room {
        /// Which.
        code: RoomCode,
        /// Whether to create it if it is not there.
        create: bool,
    },
    /// A room inside this process.
    Practice {
        /// Whether one opponent plays from outside the world, over an emulated network.
        networked: bool,
    },
}

/// All that it takes to open a session, or to open it again.
#[derive(Clone)]
pub struct Plan {
    /// Where to.
    pub to: Destination,
    /// A server other than the usual one.
    pub server: Option<ServerUrl>,
    /// For a room that this creates.
    pub options: RoomOptions,
    /// Whether to go without a seat.
    pub watch: bool,
    /// Says who the player was in that room: their seat, their place as host, or their removal.
    pub token: Option<Token>,
    /// Whether a link or a flag named the room, and nobody else has been seen in it yet.
    pub expects_company: bool,
}

impl Plan {
    /// A new player's plan, on the usual server.
    pub fn new(to: Destination, options: RoomOptions) -> Plan {
        Plan { to, server: None, options, watch: false, token: None, expects_company: false }
    }

    /// Whether the room is inside this process.
    pub fn is_practice(&self) -> bool {
        matches!(self.to, Destination::Practice { .. })
    }

    pub(super) fn request(&self, name: &Name) -> Request {
        let (room, create, players) = match &self.to {
            Destination::QuickMatch | Destination::Practice { .. } => (None, true, 2),
            Destination::Room { code, create } => (Some(code.clone()), *create, 0),
        };
        let join = MatchmakingRequest {
            name: name.clone(),
            options: self.options,
            players,
            create,
            spectate: self.watch,
            token: self.token,
            ..default()
        };
        Request { room, join, tick_events: true, ..default() }
    }
}
