//! `kickback-bench play`: what a real match costs one player, and a late joiner. Bots play through
//! the real room and clients in virtual time, and the clients' updates are timed by the real clock.

use std::time::Duration;

use clap::value_parser;
use indicatif::ProgressIterator;
use kickback_command::Outcome;
use kickback_netcode::{NetProfile, transport::LocalRoom};
use kickback_protocol::Mode;
use kickback_sim::{Arena, BotLevel, MatchOptions, MatchmakingRequest, RoomOptions, World};
use kickback_visit::{Autopilot, Client, Feed, Request, Stage};
use serde_json::json;

use crate::timings::Timings;

/// Clients are updated as often as at 240 frames a second.
const UPDATES_PER_SECOND: u32 = 240;

#[derive(clap::Args)]
pub struct Args {
    /// lockstep or rollback.
    #[arg(long, default_value = "rollback")]
    mode: Mode,
    /// pitch, table or rubble.
    #[arg(long, default_value_t)]
    arena: Arena,
    /// How many bots play.
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..=8))]
    players: u8,
    /// Added to each player's links.
    #[arg(long, default_value = "far")]
    net: NetProfile,
    /// How long they play, unless the match ends first.
    #[arg(long, default_value_t = 180, value_parser = value_parser!(u32).range(2..=290))]
    seconds: u32,
    /// The match's seed.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let settings = MatchOptions { arena: args.arena, ..MatchOptions::default() };
    let options = RoomOptions { mode: args.mode, settings, ..RoomOptions::default() };
    let join = MatchmakingRequest {
        options,
        players: args.players,
        seed: Some(args.seed),
        ..Default::default()
    };
    let request = Request {
        room: Some("BENCH".parse()?),
        join,
        net: args.net,
        tick_events: true,
        ..Request::default()
    };
    let mut server = LocalRoom::new(args.seed);
    let player = |number: u8| {
        let seed = args.seed.wrapping_add(number.into());
        (
            server.port(),
            Client::new(request.clone(), seed),
            Autopilot::new(BotLevel::Normal, seed),
            Feed::default(),
            Timings::default(),
        )
    };
    let mut players: Vec<_> = (0..args.players).map(player).collect();
    let mut now = Duration::ZERO;
    for _ in (0..args.seconds * UPDATES_PER_SECOND).progress() {
        if matches!(players[0].1.stage(), Stage::Over(_)) {
            break;
        }
        now += Duration::from_secs(1) / UPDATES_PER_SECOND;
        for (port, client, pilot, feed, timings) in &mut players {
            pilot.drive(client);
            timings.time(|| {
                server.exchange(*port, client, now);
                feed.follow(client);
                feed.take_records();
            });
        }
    }
    let (_, client, _, _, timings) = players.swap_remove(0);
    let (played, seconds) = (client.report(), now.as_secs_f64());
    anyhow::ensure!(played.tick.0 > 0, "the match did not start on this network");

    let mut catch_up = Timings::default();
    let log = server.room().log().expect("the match has started");
    catch_up.time(|| {
        let start = client.match_start().expect("the match has started");
        let mut world = World::new(start.settings.with_seed(start.seed));
        world.tick().until(log.end()).for_each(|tick| world.step(&log.step(tick)));
    });

    let (cpu_ms, catch_up_ms) = (timings.total() / 1000.0 / seconds, catch_up.total() / 1000.0);
    let update = timings.spread();
    let per_second = |total: u64| total as f64 / seconds;
    let rollbacks = per_second(played.rollbacks.into());
    let [sent, received] = [played.bytes_sent, played.bytes_received].map(per_second);
    let text = format!(
        "each second of play: {cpu_ms:.1} ms of work, {rollbacks:.1} rollbacks, {sent:.0} bytes sent, {received:.0} received\n\
         one update: {update}; {} stalls\nsimulating all {} ticks again: {catch_up_ms:.0} ms",
        played.stalls,
        log.end(),
    );
    let report = json!({
        "cpu_ms_per_second": cpu_ms, "update_us": update, "rollbacks_per_second": rollbacks, "stalls": played.stalls,
        "bytes_sent_per_second": sent, "bytes_received_per_second": received, "ticks": log.end(), "catch_up_ms": catch_up_ms,
    });
    Ok(Outcome::new(text, &report))
}
