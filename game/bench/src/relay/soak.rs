//! `kickback-bench soak`: pairs of players come and go in every way, for a long time. The server
//! must end with no rooms, and its memory must have stopped growing.

use std::{fmt, net::SocketAddr, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use futures::SinkExt;
use indicatif::{ProgressBar, ProgressStyle};
use kickback_command::Outcome;
use kickback_protocol::{FetchLog, Hex64, Refusal, Tick};
use kickback_sim::{Command, MatchmakingRequest, ServerMessage};
use serde::Serialize;
use tokio::{
    task::JoinSet,
    time::{Instant, interval, sleep, timeout},
    try_join,
};

use super::{
    STAGGER,
    player::Player,
    subject::{Kind, Subject},
};

/// A match lasts from 1 to this many seconds.
const LONGEST_MATCH: u32 = 20;
/// A visit that takes this long is stuck, and so is a room that outlives its players by it.
const PATIENCE: Duration = Duration::from_secs(90);
/// How much more memory the last third may use than the second. The first is for warming up.
const GROWTH_ALLOWED: f64 = 1.05;

#[derive(clap::Args)]
pub struct Args {
    /// How many play at once
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(2..=5000))]
    players: u32,
    /// How long they come and go; memory needs about three minutes to settle
    #[arg(long, default_value_t = 900, value_parser = value_parser!(u64).range(3..=86_400))]
    seconds: u64,
}

#[derive(Serialize)]
struct Report {
    players: u32,
    seconds: u64,
    matches: u32,
    /// The most memory in each third of the run.
    peak_kib: [u64; 3],
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(Args { players, seconds }: Args) -> Result<Outcome> {
    let subject = Subject::start(Kind::Server, 2)?;
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut pairs: JoinSet<_> =
        (0..players / 2).map(|pair| churn(subject.address, pair, end)).collect();

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s  {msg}")?;
    let progress = ProgressBar::new(seconds).with_style(style);
    let (mut peak_kib, mut matches) = ([0; 3], 0);
    let mut clock = interval(Duration::from_secs(1));
    for second in 0..seconds {
        clock.tick().await;
        let (kib, peak) = (subject.resident_kib()?, &mut peak_kib[(second * 3 / seconds) as usize]);
        *peak = kib.max(*peak);
        progress.set_message(format!("{} rooms, {kib} KiB", subject.metric("rooms").await?));
        progress.inc(1);
        while let Some(pair) = pairs.try_join_next() {
            matches += pair??;
        }
    }

    progress.set_message("waiting for the last rooms to close");
    matches += pairs.join_all().await.into_iter().sum::<Result<u32>>()?;
    // The one connection is the one that asks.
    for (metric, rest) in [("rooms", 0), ("signaling_rooms", 0), ("players", 0), ("connections", 1)]
    {
        let since = Instant::now();
        while subject.metric(metric).await? != rest {
            ensure!(since.elapsed() < PATIENCE, "the server's {metric} did not go back to {rest}");
            clock.tick().await;
        }
    }
    progress.finish_and_clear();
    ensure!(subject.metric("room_panics_total").await? == 0, "a room panicked");
    let [_, middle, last] = peak_kib;
    let growing = last as f64 > middle as f64 * GROWTH_ALLOWED;
    let report = Report { players, seconds, matches, peak_kib };
    let error = growing.then(|| format!("memory was still growing, from {middle} to {last} KiB"));
    Ok(Outcome::new(report.to_string(), &report).failed_if(error))
}

/// One match after another for one pair, until `end`. Returns how many.
async fn churn(server: SocketAddr, pair: u32, end: Instant) -> Result<u32> {
    sleep(STAGGER * pair).await;
    let mut matches = 0;
    while Instant::now() < end {
        timeout(PATIENCE, visit(server, pair, matches)).await.context("a pair got stuck")??;
        matches += 1;
    }
    Ok(matches)
}

/// Quick match, signaling, a match with a spectator, and one of five ways to end.
async fn visit(server: SocketAddr, pair: u32, round: u32) -> Result<()> {
    // A fingerprint of their own keeps the two together in quick match.
    let request =
        MatchmakingRequest { fingerprint: Some(Hex64(pair.into())), ..Default::default() };
    // Addresses change too, so that what the server keeps for each has to be freed.
    let number = |seat| (round % 1000 * 2500 + pair) * 3 + seat;
    let search = async |seat| {
        let mut searching = Player::join(server, "/quick", number(seat), request.clone()).await?;
        let code = |message: &ServerMessage| match message {
            ServerMessage::MatchFound(found) => Some(found.code.clone()),
            _ => None,
        };
        searching.find(code).await
    };
    let (code, _) = try_join!(search(0), search(1))?;
    let (room, signal) = (format!("/room/{code}"), format!("/signal/{code}"));
    let join = |seat, request| Player::join(server, &room, number(seat), request);
    let (mut first, mut second) = try_join!(join(0, request.clone()), join(1, request.clone()))?;
    let signaling = |seat| Player::open(server, &signal, number(seat));
    let _signaling = try_join!(signaling(0), signaling(1))?;

    let frames = 30 * (1 + (pair * 7 + round * 13) % LONGEST_MATCH);
    try_join!(first.play(frames, || ()), second.play(frames, || ()))?;
    let mut spectator = join(2, MatchmakingRequest { spectate: true, ..request.clone() }).await?;
    spectator.send(FetchLog { from: Tick(0) }).await?;
    spectator.find(|message| matches!(message, ServerMessage::LogChunk(_)).then_some(())).await?;

    let refusal = |message: &ServerMessage| match message {
        ServerMessage::Refused(refused) => Some(refused.reason),
        _ => None,
    };
    match (pair + round) % 5 {
        0 => _ = try_join!(first.send(Command::Leave), second.send(Command::Leave))?,
        1 => first.send(Command::Leave).await?,
        2 => {
            let token = first.game.as_ref().and_then(|game| game.token);
            let _back = join(0, MatchmakingRequest { token, ..request.clone() }).await?;
            ensure!(first.find(refusal).await? == Refusal::Replaced, "a token did not work");
        }
        3 => {
            first.socket.send(vec![0xff; 3].into()).await?;
            ensure!(first.find(refusal).await? == Refusal::Malformed, "junk was not refused");
        }
        // Both vanish, and the room keeps their seats until its time is up.
        _ => {}
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { players, seconds, matches, peak_kib: [first, middle, last] } = self;
        writeln!(
            f,
            "{players} players played {matches} matches in {seconds} s, and no room is left"
        )?;
        write!(f, "Peak memory in each third: {first}, {middle} and {last} KiB")
    }
}
