//! `kickback-bench disputes`: many long matches fall into dispute at once, so that the referee has
//! all their logs to simulate. The frames of the other rooms must stay on time meanwhile.

use std::{fmt, time::Duration};

use anyhow::{Result, ensure};
use clap::value_parser;
use kickback_command::Outcome;
use kickback_protocol::Hex64;
use kickback_sim::{Arena, MatchOptions, MatchmakingRequest, RoomOptions};
use serde::Serialize;
use tokio::{sync::watch, task::JoinSet, time::sleep};

use super::{
    STAGGER,
    player::Player,
    subject::{Kind, Subject},
};

/// Keeps these players' addresses apart from the bystanders'.
const FIRST_NUMBER: u32 = 1 << 20;

#[derive(clap::Args)]
#[group(id = "disputes")]
pub struct Args {
    /// How many matches fall into dispute
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=2000))]
    matches: u32,
    /// How long they have run by then
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u64).range(0..=170))]
    after: u64,
    // The bystanders, whose frames are timed.
    #[command(flatten)]
    load: super::Args,
}

#[derive(Serialize)]
struct Report {
    matches: u32,
    after: u64,
    players: u32,
    seconds: u64,
    late_p99_ms: f64,
    referee_ticks: u64,
    divergences: u64,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(Args { matches, after, load }: Args) -> Result<Outcome> {
    let subject = Subject::start(Kind::Server, load.room_size)?;
    // The costliest arena, with its crates stirred by as many bots as fit.
    let settings = MatchOptions { arena: Arena::Rubble, ..MatchOptions::default() };
    let options = RoomOptions { settings, bots: 6, ..RoomOptions::default() };
    let (lie, mut liars) = (watch::Sender::new(()), JoinSet::new());
    for number in 0..matches * 2 {
        let (server, room, mut told_to_lie) = (subject.address, number / 2, lie.subscribe());
        liars.spawn(async move {
            sleep(STAGGER * room).await;
            let request = MatchmakingRequest { options, ..MatchmakingRequest::default() };
            let path = format!("/room/DISPUTE{room}");
            let mut player = Player::join(server, &path, FIRST_NUMBER + number, request).await?;
            tokio::select! {
                ended = player.play(u32::MAX, || ()) => ended?,
                _ = told_to_lie.changed() => {}
            }
            player.hash = Hex64(number.into());
            player.play(u32::MAX, || ()).await
        });
    }
    sleep(Duration::from_secs(after)).await;
    ensure!(subject.metric("referee_ticks_total").await? == 0, "matches in agreement cost physics");

    let cost = super::measure(&subject, &load, || lie.send_replace(())).await?;
    while let Some(liar) = liars.try_join_next() {
        liar??;
    }
    let report = Report {
        matches,
        after,
        players: load.players(),
        seconds: load.seconds,
        late_p99_ms: cost.late_p99_ms,
        referee_ticks: subject.metric("referee_ticks_total").await?,
        divergences: subject.metric("divergences_total").await?,
    };
    ensure!(report.referee_ticks > 0, "the referee did nothing; try more --seconds");
    Ok(Outcome::new(report.to_string(), &report))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { matches, after, players, seconds, late_p99_ms, referee_ticks, divergences } =
            self;
        writeln!(
            f,
            "{matches} matches fell into dispute after {after} s, beside {players} players"
        )?;
        writeln!(
            f,
            "In {seconds} s the referee simulated {referee_ticks} ticks, and ruled {divergences} times"
        )?;
        write!(f, "99% of the other rooms' frames came within {late_p99_ms:.1} ms")
    }
}
