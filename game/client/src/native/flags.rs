//! The command line.

use std::path::PathBuf;

use clap::Parser;
use kickback_netcode::ServerUrl;
use kickback_protocol::{Mode, Name, RoomCode};

use crate::{platform::Launch, session::Invite};

/// A 3D physics ball game for 1 to 8 players.
#[derive(Parser)]
#[command(name = "kickback", version)]
pub struct Flags {
    /// The server to play on, or an invite link [default: the one on this machine, or else one
    /// inside the game]
    #[arg(long, value_name = "URL", value_parser = server_and_room)]
    server: Option<(ServerUrl, Option<RoomCode>)>,
    /// The netcode that the menu starts with: lockstep or rollback
    #[arg(long)]
    mode: Option<Mode>,
    /// Join this room at once, creating it if need be: a code or an invite link
    #[arg(long, value_name = "CODE")]
    room: Option<Invite>,
    /// Watch that room without a seat
    #[arg(long)]
    spectate: bool,
    /// Your name for this run
    #[arg(long)]
    name: Option<String>,
    /// Open this replay
    #[arg(long, value_name = "FILE", conflicts_with = "room")]
    pub replay: Option<PathBuf>,
}

fn server_and_room(text: &str) -> Result<(ServerUrl, Option<RoomCode>), String> {
    let server = text.parse::<ServerUrl>().map_err(|error| error.to_string())?;
    let invite = RoomCode::in_link(text).transpose();
    Ok((server, invite.map_err(|error| error.to_string())?))
}

impl Flags {
    /// What the flags ask of the game.
    pub fn launch(self) -> Result<Launch, clap::Error> {
        let (server, linked) = self.server.unzip();
        let (invited_to, room) = self.room.map(|invite| (invite.server, invite.code)).unzip();
        let room = room.or(linked.flatten());
        if self.spectate && room.is_none() {
            let message = "--spectate needs a room to watch: add --room CODE\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message));
        }
        let (server, name) = (server.or(invited_to.flatten()), self.name.map(Name::from));
        let watch = self.spectate || self.replay.is_some();
        Ok(Launch { server, mode: self.mode, room, watch, name })
    }
}
