//! One bot's visit: it waits for a start, plays until its time or the match is up, and reports.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use indicatif::ProgressBar;
use kickback_command::Outcome;
use kickback_netcode::{Notice, ServerUrl};
use kickback_visit::{Autopilot, Client, News, Request, Stage, Visit};

use crate::{Args, recording::Recording, token_file::TokenFile};

const START_WAIT: Duration = Duration::from_secs(60);
/// Often enough to think about every tick.
const POLL: Duration = Duration::from_millis(4);
/// How long the last messages may take to leave.
const GOODBYE: Duration = Duration::from_secs(2);

pub struct Player {
    visit: Visit,
    pilot: Autopilot,
    token_file: Option<TokenFile>,
    recording: Option<Recording>,
}

impl Player {
    /// The bot that reports, with its files.
    pub fn join(server: &ServerUrl, request: Request, args: &Args) -> anyhow::Result<Player> {
        let token_file = args.token_file.as_deref().map(TokenFile::open).transpose()?;

        let recording = args.record.as_deref().map(Recording::create).transpose()?;
        let reclaim = token_file.as_ref().and_then(|file| file.reclaim(&request));
        let returning = reclaim.map(|request| Player::extra(server, args.client(request), args));
        // A token whose room has gone is no obstacle to a new match.
        let player = returning
            .filter(Player::wait_for_seat)
            .unwrap_or_else(|| Player::extra(server, args.client(request), args));
        Ok(Player { token_file, recording, ..player })
    }

    /// A bot that only makes up the numbers.
    pub fn extra(server: &ServerUrl, client: Client, args: &Args) -> Player {
        let pilot = Autopilot::new(args.level, args.seed.unwrap_or(0));
        Player {
            visit: Visit::open(server.clone(), client),
            pilot,
            token_file: None,
            recording: None,
        }
    }

    /// Waits for the room's answer, and says whether it was a seat.
    pub fn wait_for_seat(&self) -> bool {
        while self.visit.with(|client| client.stage() == Stage::Connecting) {
            sleep(POLL);
        }
        self.visit.with(|client| client.seat().is_some())
    }

    pub fn play(mut self, extras: &mut [Player], args: &Args) -> anyhow::Result<Outcome> {
        let status = ProgressBar::new_spinner();
        let ended = self.run(extras, args, &status);
        status.finish_and_clear();

        let report = self.visit.with(|client| {
            let report = client.report();
            // A bot that can come back keeps its seat.
            if self.token_file.is_some() {
                client.close()
            } else {
                client.leave()
            }
            report
        });
        let recorded = self.recording.map(|mut recording| recording.take(&self.visit));
        let left = Instant::now();
        while !self.visit.is_closed() && left.elapsed() < GOODBYE {
            sleep(POLL);
        }

        let [blue, orange] = report.score;
        let text = format!(
            "{}: blue {blue}, orange {orange} at tick {}; {} rollbacks, {} stalls, {} desyncs",
            report.mode, report.tick, report.rollbacks, report.stalls, report.desyncs
        );
        let error = ended.and(recorded.transpose()).err().map(|error| format!("{error:#}"));
        Ok(Outcome::new(if report.tick.0 > 0 { text } else { String::new() }, &report)
            .failed_if(error))
    }

    fn run(
        &mut self,
        extras: &mut [Player],
        args: &Args,
        status: &ProgressBar,
    ) -> anyhow::Result<()> {
        let connected = Instant::now();
        let mut began = None;
        let mut shown = [0, 0];
        loop {
            sleep(POLL);
            extras
                .iter_mut()
                .for_each(|extra| extra.visit.with(|client| extra.pilot.drive(client)));
            let (stage, live) = self.visit.with(|client| {
                self.pilot.drive(client);
                self.token_file.as_mut().map(|file| file.keep(client)).transpose()?;
                show_score(client, status, &mut shown);
                anyhow::Ok((client.stage(), client.is_live()))
            })?;
            self.recording.as_mut().map(|recording| recording.take(&self.visit)).transpose()?;
            tell_news(&self.visit, status)?;
            match stage {
                Stage::Failed(cause) => anyhow::bail!(cause),
                Stage::Over(_) if !self.visit.with(|client| client.is_played_out()) => {}
                Stage::Over(result) => {
                    return result
                        .void
                        .map_or(Ok(()), |why| anyhow::bail!("the match is void. {why}"));
                }
                _ if live => {
                    let played = began.get_or_insert_with(|| self.announce(status)).elapsed();
                    if args.seconds.is_some_and(|seconds| played >= seconds) {
                        return Ok(());
                    }
                }
                _ => anyhow::ensure!(
                    connected.elapsed() < START_WAIT,
                    "no match started within 60 s"
                ),
            }
        }
    }

    /// Says that play has begun, and returns when.
    fn announce(&self, status: &ProgressBar) -> Instant {
        let (code, seat) = self.visit.with(|client| (client.code().cloned(), client.seat()));
        let place = seat.map_or("watching".into(), |seat| format!("seat {seat}"));
        code.into_iter()
            .for_each(|code| status.suspend(|| eprintln!("Live in room {code}, {place}.")));
        Instant::now()
    }
}

fn tell_news(visit: &Visit, status: &ProgressBar) -> anyhow::Result<()> {
    for news in visit.take_news() {
        anyhow::ensure!(
            news != News::Room(Notice::Unseated),
            "unseated: this world was still wrong after a repair"
        );
        status.suspend(|| eprintln!("{news}"));
    }
    Ok(())
}

fn show_score(client: &Client, status: &ProgressBar, shown: &mut [u8; 2]) {
    if let Some(scoreboard) = client.confirmed().map(|moment| &moment.view.status) {
        let ([blue, orange], seconds) = (scoreboard.score, scoreboard.remaining / 60);
        let line =
            format!("blue {blue} - {orange} orange, {}:{:02} left", seconds / 60, seconds % 60);
        if std::mem::replace(shown, scoreboard.score) != scoreboard.score {
            status.suspend(|| eprintln!("{line}"));
        }
        status.set_message(line);
    }
}
