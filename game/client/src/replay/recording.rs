//! Writes each match to a file as it is played, and a report when it desyncs.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use bevy::prelude::*;
use kickback_netcode::{Connection, Record};
use kickback_protocol::{Lobby, MatchOver};
use kickback_replay::{Recorder, Replay};
use web_time::Instant;

use crate::{
    platform::{self, FileKind, Platform, Sink},
    screens::Toasts,
    session::Session,
};

/// Building desync reports takes one part in this many of a frame's time.
const REPORT_SHARE: u32 = 8;
/// Of one match. A hostile peer can cause any number of repairs, and a report can take megabytes.
const MAX_REPORTS: usize = 4;

/// Turns the netcode's records into bytes. It is shared, so that a hidden tab, which gets no
/// frames, can go on doing that from a timer: each record holds a whole view.
#[derive(Resource, Clone, Default)]
pub struct Recordings(Arc<Mutex<Tape>>);

#[derive(Default)]
struct Tape {
    recorder: Option<Recorder>,
    /// What goes in the files' names.
    title: String,
    /// All of the latest match.
    bytes: Vec<u8>,
    unstored: Vec<Storing>,
    /// The running match's file; none once writing has failed.
    file: Option<Box<dyn Sink>>,
    /// Where reports were saved, and what could not be, for the next frame to tell.
    news: Vec<io::Result<String>>,
    unbuilt: VecDeque<Report>,
    /// How many reports the latest match has had.
    reports: usize,
}

/// A desync report that is being built.
struct Report {
    title: String,
    bytes: Vec<u8>,
    rest: Box<dyn Iterator<Item = Vec<u8>> + Send>,
}

enum Storing {
    Begin { title: String },
    Append(Vec<u8>),
    Close,
    Report { title: String, bytes: Vec<u8> },
}

/// Starts a file, as [`Host::create`](platform::Host::create) does.
type Create<'a> = &'a dyn Fn(FileKind, &str) -> io::Result<Box<dyn Sink>>;

impl Recordings {
    /// Records and stores what `connection` has played since the last call.
    #[cfg(target_arch = "wasm32")]
    pub fn keep_up(&self, connection: &Connection, create: Create) {
        self.drain(connection);
        self.tape().store(create);
    }

    fn drain(&self, connection: &Connection) {
        // The names can come a moment after the first ticks, which wait for them.
        let taken =
            connection.with(|client| Some((client.lobby()?.clone(), client.take_records())));
        if let Some((lobby, records)) = taken {
            records.into_iter().for_each(|record| self.tape().take(record, &lobby));
        }
    }

    /// The latest match, which plays even if it could not be stored.
    pub fn latest(&self) -> Result<Replay, String> {
        Replay::from_bytes(&self.tape().bytes).map_err(|error| error.to_string())
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().expect("recording does not panic")
    }
}

impl Tape {
    fn take(&mut self, record: Record, lobby: &Lobby) {
        match (record, &mut self.recorder) {
            (Record::Start(start), _) => {
                self.finish(None);
                self.recorder = Some(Recorder::new(&start, platform::unix_time().as_secs()));
                self.title = format!("{}_{}", start.arena, start.mode);
                self.bytes.clear();
                self.reports = 0;
            }
            (Record::Tick { step, view, hash }, Some(recorder)) => {
                recorder.names(lobby);
                recorder.tick(&step, &view, hash);
                let bytes = recorder.take_bytes();
                self.append(bytes);
            }
            (Record::Desync { .. }, _) if self.reports == MAX_REPORTS => {}
            (Record::Desync { tick, log, views }, Some(recorder)) => {
                self.reports += 1;
                let rest = Box::new(recorder.desync_pieces(tick, log, views));
                self.unbuilt.push_back(Report {
                    title: self.title.clone(),
                    bytes: Vec::new(),
                    rest,
                });
            }
            (Record::Name { .. }, _) => {}
            (Record::End(over), _) => self.finish(over.as_ref()),
            (_, None) => {}
        }
    }

    /// The file comes with the first bytes, so a match that never began leaves none.
    fn append(&mut self, bytes: Vec<u8>) {
        if bytes.is_empty() {
            return;
        }
        if self.bytes.is_empty() {
            self.unstored.push(Storing::Begin { title: self.title.clone() });
        }
        self.bytes.extend(&bytes);
        self.unstored.push(Storing::Append(bytes));
    }

    fn finish(&mut self, over: Option<&MatchOver>) {
        if let Some(recorder) = self.recorder.take() {
            self.append(recorder.finish(over));
            self.unstored.push(Storing::Close);
        }
    }

    /// Builds at least one piece of a report, and more until `budget` is spent.
    fn build_reports(&mut self, budget: Duration) {
        let started = Instant::now();
        while let Some(mut report) = self.unbuilt.pop_front() {
            if let Some(piece) = report.rest.next() {
                report.bytes.extend(piece);
                self.unbuilt.push_front(report);
            } else {
                self.unstored.push(Storing::Report { title: report.title, bytes: report.bytes });
            }
            if started.elapsed() >= budget {
                break;
            }
        }
    }

    fn store(&mut self, create: Create) {
        for storing in std::mem::take(&mut self.unstored) {
            if let Err(error) = self.store_one(storing, create) {
                self.news.push(Err(error));
            }
        }
    }

    fn store_one(&mut self, storing: Storing, create: Create) -> io::Result<()> {
        match (storing, &mut self.file) {
            (Storing::Begin { title }, _) => self.file = Some(create(FileKind::Replay, &title)?),
            (Storing::Append(bytes), Some(file)) => {
                file.append(bytes).inspect_err(|_| self.file = None)?
            }
            (Storing::Append(_), None) | (Storing::Close, _) => self.file = None,
            (Storing::Report { title, bytes }, _) => {
                let mut file = create(FileKind::DesyncReport, &title)?;
                file.append(bytes)?;
                self.news.push(Ok(file.place()));
            }
        }
        Ok(())
    }
}

pub(super) fn record(
    (recordings, session, platform): (Res<Recordings>, Option<Res<Session>>, Res<Platform>),
    mut toasts: ResMut<Toasts>,
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
) {
    if let Some(session) = &session {
        recordings.drain(&session.connection);
    }
    let mut tape = recordings.tape();
    if session.is_none() || !exits.is_empty() {
        tape.finish(None);
    }
    tape.build_reports(if exits.is_empty() { time.delta() / REPORT_SHARE } else { Duration::MAX });
    tape.store(&|kind, title| platform.create(kind, title));
    for news in tape.news.drain(..) {
        match news {
            Ok(place) => toasts.tell(format!("A desync report was saved as {place}")),
            Err(error) => toasts.trouble(format!("The recording could not be saved: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use kickback_protocol::{Arena, GameStart, Hex64, Log, Mode, Step, Tick};

    use super::*;

    /// Starts a match on `tape`, and has it desync `count` times.
    fn desync(tape: &mut Tape, count: usize) {
        let start = GameStart {
            match_id: Hex64(1),
            player_id: None,
            token: None,
            mode: Mode::Lockstep,
            strict: false,
            arena: Arena::Table,
            seed: 1,
            seconds: 60,
            log_end: None,
            round: 0,
        };
        let lobby = Lobby { options: default(), host: None, players: Vec::new(), spectators: 0 };
        let (mut world, mut log) = (kickback_sim::World::new(start.settings()), Log::default());
        world.step(&Step::default());
        log.push(&Step::default());
        let record = Record::Desync { tick: Tick(1), log, views: vec![Arc::new(world.view())] };
        tape.take(Record::Start(start), &lobby);
        (0..count).for_each(|_| tape.take(record.clone(), &lobby));
    }

    #[test]
    fn a_report_is_built_over_several_frames_and_stored_whole() {
        let mut tape = Tape::default();
        desync(&mut tape, 1);
        tape.build_reports(Duration::ZERO);
        assert!(tape.unstored.is_empty());
        (0..10).for_each(|_| tape.build_reports(Duration::ZERO));
        let [Storing::Report { bytes, .. }] = &tape.unstored[..] else { panic!("no report") };
        let info = Replay::from_bytes(bytes).unwrap().info().clone();
        assert_eq!((info.desync, info.ending), (Some(Tick(1)), kickback_replay::Ending::Finished));
    }

    #[test]
    fn each_match_saves_only_its_first_reports() {
        let mut tape = Tape::default();
        desync(&mut tape, 100);
        desync(&mut tape, 1);
        tape.build_reports(Duration::MAX);
        let reports = tape.unstored.iter().filter(|it| matches!(it, Storing::Report { .. }));
        assert_eq!(reports.count(), MAX_REPORTS + 1);
    }
}
