//! `kickback-bot`: one headless player, over the real network.

mod player;
mod recording;
mod token_file;

use std::{net::Ipv4Addr, path::PathBuf, process::ExitCode, time::Duration};

use clap::{Parser, value_parser};
use kickback_command::{JsonFlag, Outcome};
use kickback_netcode::{
    NetProfile, ServerUrl,
    testing::{Corruption, plant},
};
use kickback_protocol::{Mode, Name, RoomCode};
use kickback_sim::{
    Arena, BotLevel, MatchOptions, MatchmakingRequest, RoomOptions, Settings, World,
};
use kickback_visit::{Client, Request};
use player::Player;

/// Plays Kickback without a window. Without --server it starts a server and all the players itself.
#[derive(Parser)]
#[command(name = "kickback-bot", version)]
struct Args {
    /// The server, such as http://127.0.0.1:7100.
    #[arg(long)]
    server: Option<ServerUrl>,
    /// lockstep or rollback. In a room that exists, its creator's choices stand.
    #[arg(long, default_value_t)]
    mode: Mode,
    /// Join this room, or create it. Without it, quick match.
    #[arg(long)]
    room: Option<RoomCode>,
    /// Start once this many players are in the room.
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(1..=8))]
    players: u8,
    /// pitch, table or rubble.
    #[arg(long, default_value_t)]
    arena: Arena,
    /// The match's seed.
    #[arg(long)]
    seed: Option<u64>,
    /// Make lockstep frames wait for every player's command.
    #[arg(long)]
    strict: bool,
    /// The length of the match's regular time, in seconds.
    #[arg(long, default_value_t = Settings::FULL_SECONDS, value_parser = value_parser!(u16).range(1..=180))]
    length: u16,
    /// Leave this many seconds after play began, if the match has not ended.
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Add to this bot's links: lan, home, far, awful or rtt=MS,jitter=MS,loss=PERCENT.
    #[arg(long)]
    net: Option<NetProfile>,
    /// Send rollback packets through the server only.
    #[arg(long)]
    no_webrtc: bool,
    /// Watch a room without a seat.
    #[arg(long, requires_all = ["server", "room"])]
    spectate: bool,
    /// The bot's name.
    #[arg(long, default_value = "Bot")]
    name: String,
    /// easy, normal or hard.
    #[arg(long, default_value_t)]
    level: BotLevel,
    /// Keep the seat's secret in this file, and use it to get the seat back.
    #[arg(long)]
    token_file: Option<PathBuf>,
    /// Write the match's replay to this new file, and desync reports beside it.
    #[arg(long)]
    record: Option<PathBuf>,
    /// Corrupt this bot's world: flip@TICK once, or drift@TICK whenever it simulates that tick.
    #[arg(long)]
    fault: Option<Corruption>,
    #[command(flatten)]
    json: JsonFlag,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.trim().parse()?)?)
}

impl Args {
    /// The client of the bot that reports.
    fn client(&self, request: Request) -> Client {
        let mut client = request.into();
        if let Some(fault) = self.fault {
            plant(&mut client, fault, World::corrupt);
        }
        client
    }

    fn request(&self) -> Request {
        let Args { mode, arena, strict, length: seconds, .. } = *self;
        let settings = MatchOptions { arena, seconds, ..MatchOptions::default() };
        Request {
            room: self.room.clone(),
            join: MatchmakingRequest {
                name: Name::new(&self.name),
                options: RoomOptions { mode, strict, settings, bots: 0 },
                seed: self.seed,
                players: self.players,
                spectate: self.spectate,
                ..MatchmakingRequest::default()
            },
            net: self.net.unwrap_or_default(),
            webrtc: !self.no_webrtc,
            tick_events: self.record.is_some(),
        }
    }
}

fn main() -> ExitCode {
    kickback_command::run(|args: Args| match &args.server {
        Some(server) => Player::join(server, args.request(), &args)?.play(&mut [], &args),
        None => play_alone(&args),
    })
}

fn play_alone(args: &Args) -> anyhow::Result<Outcome> {
    let embedded = kickback_server::embed((Ipv4Addr::LOCALHOST, 0).into())?;
    let server: ServerUrl = embedded.url().as_str().parse()?;
    let request =
        Request { room: Some(args.room.clone().unwrap_or("BOTS".parse()?)), ..args.request() };
    let first = Player::join(&server, request.clone(), args)?;
    first.wait_for_seat();
    let others = (1..args.players).map(|number| {
        let join = MatchmakingRequest {
            name: Name::new(&format!("Bot {number}")),
            ..request.join.clone()
        };
        let request = Request {
            room: request.room.clone(),
            join,
            webrtc: request.webrtc,
            ..Request::default()
        };
        Player::extra(&server, request.into(), args)
    });
    first.play(&mut others.collect::<Vec<_>>(), args)
}
