//! Outposts in a window. Without `--server` it plays offline, against bots.

mod board;
mod look;
mod orders;
mod panel;

use bevy::prelude::*;
use clap::Parser;
use kickback_bevy::{BevyGame, KickbackPlugin, Session};
use kickback_netcode::{Mode, Name, NetProfile, Request, RoomCode, ServerUrl};
use outposts::{Outposts, OutpostsGame, Settings};

/// A strategy game for up to 16 players
#[derive(Parser)]
struct Flags {
    /// The server, such as 127.0.0.1:7100. Without one, the game is offline
    #[arg(long)]
    server: Option<ServerUrl>,
    /// The room to join or create. Without one, the server finds a rival
    #[arg(long, requires = "server")]
    room: Option<RoomCode>,
    /// A new room's netcode: lockstep (16 seats) or rollback (8 players)
    #[arg(long, default_value_t = Mode::Lockstep)]
    mode: Mode,
    /// A new room starts once this many players are in it
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=16))]
    players: u8,
    /// A new room's bots [default: 3 offline, 0 on a server]
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..=15))]
    bots: Option<u8>,
    /// The length of a new room's matches
    #[arg(long, default_value_t = Settings::default().seconds, value_parser = seconds)]
    seconds: u16,
    /// What the others call you
    #[arg(long, default_value = "Player")]
    name: String,
    /// Watch without a seat
    #[arg(long, requires = "room")]
    spectate: bool,
    /// Lag to add to your own links: lan, home, far or awful
    #[arg(long)]
    net: Option<NetProfile>,
}

fn seconds(text: &str) -> Result<u16, String> {
    let seconds = text.parse().map_err(|error| format!("{error}"))?;
    Ok(Outposts::accept(Settings { seconds })?.seconds)
}

impl Flags {
    fn session(self) -> Session<Outposts> {
        let mut request = Request::<OutpostsGame>::new(self.room, self.mode);
        request.net = self.net.unwrap_or_default();
        request.join.name = Name::new(&self.name);
        request.join.players = self.players;
        request.join.spectate = self.spectate;
        request.join.options.settings = Settings { seconds: self.seconds };
        request.join.options.bots = self.bots.unwrap_or(if self.server.is_some() { 0 } else { 3 });
        match self.server {
            Some(server) => Session::open(server, request),
            None => Session::offline(request),
        }
    }
}

fn main() -> AppExit {
    let flags = Flags::parse();
    let window = Window { title: "Outposts".into(), resolution: (1280, 800).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(KickbackPlugin::<Outposts>::default())
        .add_plugins((look::plugin, board::plugin, orders::plugin, panel::plugin))
        .insert_resource(flags.session())
        .run()
}
