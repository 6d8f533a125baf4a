//! `kickback-bench relay`: plays lockstep over real WebSockets against the server in another
//! process, and then sends the same traffic through a bare loop.

pub mod disputes;
mod floor;
mod player;
pub mod soak;
pub mod subject;

use std::{fmt, time::Duration};

use anyhow::{Context, Result, bail};
use clap::value_parser;
use kickback_command::Outcome;
use kickback_sim::{FINGERPRINT, FRAME, MatchmakingRequest};
use player::Player;
use serde::Serialize;
use subject::{Kind, Subject};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep, timeout},
};

/// Rooms start this far apart, which spreads their frames over time as real rooms' are.
const STAGGER: Duration = Duration::from_micros(2137);
/// Left out of the measurement, so that it holds no handshake.
const WARM_UP: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// How many play at once; rounded up to fill the last room
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000))]
    players: u32,
    /// How many share a room
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(1..=8))]
    room_size: u8,
    /// How long to measure; the most fills a match's log
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=295))]
    seconds: u64,
}

impl Args {
    fn players(&self) -> u32 {
        self.players.next_multiple_of(self.room_size.into())
    }
}

#[derive(Serialize)]
struct Report {
    players: u32,
    room_size: u8,
    seconds: u64,
    cpu_us_per_player: f64,
    floor_cpu_us_per_player: f64,
    kib_per_player: f64,
    floor_kib_per_player: f64,
    late_p99_ms: f64,
    floor_late_p99_ms: f64,
    /// The server's memory before anyone connects, which `kib_per_player` leaves out.
    idle_kib: u64,
}

struct Cost {
    cpu_us: f64,
    kib: f64,
    late_p99_ms: f64,
    idle_kib: u64,
}

/// The load runs on one thread, so that it leaves the other cores to what it measures.
#[tokio::main(flavor = "current_thread")]
pub async fn run(args: Args) -> Result<Outcome> {
    let ours = measure(&Subject::start(Kind::Server, args.room_size)?, &args, || ()).await?;
    let floor = measure(&Subject::start(Kind::Floor, args.room_size)?, &args, || ()).await?;
    let report = Report {
        players: args.players(),
        room_size: args.room_size,
        seconds: args.seconds,
        cpu_us_per_player: ours.cpu_us,
        floor_cpu_us_per_player: floor.cpu_us,
        kib_per_player: ours.kib,
        floor_kib_per_player: floor.kib,
        late_p99_ms: ours.late_p99_ms,
        floor_late_p99_ms: floor.late_p99_ms,
        idle_kib: ours.idle_kib,
    };
    Ok(Outcome::new(report.to_string(), &report))
}

/// Puts the load on `subject`, and calls `starting` as the measurement begins.
async fn measure(subject: &Subject, args: &Args, starting: impl FnOnce()) -> Result<Cost> {
    let idle_kib = subject.resident_kib()?;
    let (stop, joining) = (watch::Sender::new(()), watch::Sender::new(()));
    let mut players = JoinSet::new();
    for number in 0..args.players() {
        let (server, room) = (subject.address, number / u32::from(args.room_size));
        let request = MatchmakingRequest {
            fingerprint: Some(FINGERPRINT),
            players: args.room_size,
            ..MatchmakingRequest::default()
        };
        let (mut stopped, joining) = (stop.subscribe(), joining.subscribe());
        players.spawn(async move {
            sleep(STAGGER * room).await;
            let mut player =
                Player::join(server, &format!("/room/ROOM{room}"), number, request).await?;
            drop(joining);
            let mut arrivals = Vec::new();
            tokio::select! {
                ended = player.play(u32::MAX, || arrivals.push(Instant::now())) => ended?,
                _ = stopped.changed() => {}
            }
            // Hanging up is left for later, or it would make the others' last frames late.
            anyhow::Ok((arrivals, player))
        });
    }

    joining.closed().await;
    sleep(WARM_UP).await;
    starting();
    let (start, cpu_before) = (Instant::now(), subject.cpu()?);
    if let Ok(Some(early)) = timeout(Duration::from_secs(args.seconds), players.join_next()).await {
        early??;
        bail!("a match ended before the measurement did; try fewer --seconds or --players");
    }
    let (cpu, end, resident_kib) =
        (subject.cpu()?.saturating_sub(cpu_before), Instant::now(), subject.resident_kib()?);
    stop.send(())?;

    let mut late = Vec::new();
    for finished in players.join_all().await {
        late.extend(lateness(&finished?.0, start, end).context("a player got no frame")?);
    }
    let (players, p99) = (f64::from(args.players()), late.len() * 99 / 100);
    Ok(Cost {
        cpu_us: cpu.div_duration_f64(end - start) * 1e6 / players,
        kib: resident_kib.saturating_sub(idle_kib) as f64 / players,
        late_p99_ms: late.select_nth_unstable(p99).1.as_secs_f64() * 1e3,
        idle_kib,
    })
}

/// How late each frame that was due between `start` and `end` reached its player, by the schedule
/// of the most punctual one. A frame that had not come by the end counts as arriving then.
fn lateness(arrivals: &[Instant], start: Instant, end: Instant) -> Option<Vec<Duration>> {
    let first_due = arrivals.iter().zip(0..).map(|(&at, frame)| at - FRAME * frame).min()?;
    let due = (0..).map(|frame| (frame as usize, first_due + FRAME * frame));
    let measured = due.skip_while(|(_, due)| *due < start).take_while(|(_, due)| *due < end);
    Some(measured.map(|(frame, due)| *arrivals.get(frame).unwrap_or(&end) - due).collect())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { players, room_size, seconds, .. } = self;
        writeln!(f, "{players} players in rooms of {room_size}, for {seconds} s")?;
        writeln!(f, "{:32}{:>9}{:>9}", "", "server", "floor")?;
        for (what, ours, floor) in [
            ("CPU a player, µs a second", self.cpu_us_per_player, self.floor_cpu_us_per_player),
            ("Memory a player, KiB", self.kib_per_player, self.floor_kib_per_player),
            ("99% of frames within, ms", self.late_p99_ms, self.floor_late_p99_ms),
        ] {
            writeln!(f, "{what:32}{ours:9.1}{floor:9.1}")?;
        }
        let ratio = self.cpu_us_per_player / self.floor_cpu_us_per_player;
        write!(f, "{ratio:.2}x the floor's CPU: {:.0} players a core", 1e6 / self.cpu_us_per_player)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_and_missing_frames_both_count() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let arrivals = [start + ms(5), start + FRAME, start + FRAME * 2 + ms(12)];
        let late = lateness(&arrivals, start, start + FRAME * 3 + ms(20));
        assert_eq!(late, Some(vec![ms(5), ms(0), ms(12), ms(20)]));
    }
}
