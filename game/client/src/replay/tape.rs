//! Turns the netcode's records into files: a replay of each match, and a report when it desyncs.

use std::{collections::VecDeque, io, mem, time::Duration};

use kickback_protocol::Hex64;
use kickback_replay::Recorder;
use kickback_sim::MatchOver;
use kickback_visit::Record;
use web_time::Instant;

use super::library::PRACTICE_MARK;
use crate::platform::{self, FileKind, Sink};

/// Of one match. A hostile peer can cause any number of repairs, and a report can take megabytes.
const MAX_REPORTS: usize = 4;

/// Starts a file, as [`Host::create`](platform::Host::create) does.
pub(super) type Create<'a> = &'a dyn Fn(FileKind, &str) -> io::Result<Box<dyn Sink>>;

#[derive(Default)]
pub(super) struct Tape {
    /// Whether matches that start from now on are practice.
    pub practice: bool,
    /// All of the latest match, whether or not it could be stored.
    pub bytes: Vec<u8>,
    /// Where reports were saved, and what could not be, for the next frame to tell.
    pub news: Vec<io::Result<String>>,
    /// The titles and bytes of matches that ended without a whole file, for another try.
    pub unstored: Vec<(String, Vec<u8>)>,
    match_id: Hex64,
    recorder: Option<Recorder>,
    /// What goes in the files' names.
    title: String,
    file: File,
    unbuilt: VecDeque<Report>,
    /// How many reports the latest match has had.
    reports: usize,
}

/// The running match's file.
#[derive(Default)]
enum File {
    /// It comes with the first tick of play, so a match that is left in its countdown has none.
    Unopened,
    Open(Box<dyn Sink>),
    Failed,
    /// The match is over.
    #[default]
    Closed,
}

/// A desync report that is being built.
struct Report {
    title: String,
    bytes: Vec<u8>,
    rest: Box<dyn Iterator<Item = Vec<u8>> + Send>,
}

impl Tape {
    pub fn take(&mut self, record: Record, create: Create) {
        match (record, &mut self.recorder) {
            (Record::Start(start), _) => {
                self.finish(None);
                self.match_id = start.match_id;
                self.recorder = Some(Recorder::new(&start, platform::unix_time().as_secs()));
                let mark = if self.practice { PRACTICE_MARK } else { "" };
                self.title = format!("{}_{}{mark}", start.settings.arena, start.mode);
                self.file = File::Unopened;
                self.bytes.clear();
                self.reports = 0;
            }
            (Record::Name { tick, seat, name }, Some(recorder)) => recorder.name(tick, seat, &name),
            (Record::Tick { step, view, hash }, Some(recorder)) => {
                recorder.tick(&step, &view, hash);
                let bytes = recorder.take_bytes();
                self.append(bytes);
                if view.status.clock > 0 && matches!(self.file, File::Unopened) {
                    self.open(create);
                }
            }
            (Record::Desync { .. }, _) if self.reports == MAX_REPORTS => {}
            (Record::Desync { tick, log, views }, Some(recorder)) => {
                self.reports += 1;
                let rest = Box::new(recorder.desync_pieces(tick, log, views));
                let title = self.title.clone();
                self.unbuilt.push_back(Report { title, bytes: Vec::new(), rest });
            }
            (Record::End(over), _) => self.finish(over.as_ref()),
            (_, None) => {}
        }
    }

    /// Whether `bytes` hold all that there will be of that match.
    pub fn has_finished(&self, match_id: Hex64) -> bool {
        self.match_id == match_id && self.recorder.is_none()
    }

    /// Ends the running match's replay, if there is one.
    pub fn finish(&mut self, over: Option<&MatchOver>) {
        let Some(recorder) = self.recorder.take() else { return };
        self.append(recorder.finish(over));
        let stored = match mem::take(&mut self.file) {
            File::Unopened | File::Closed => true,
            File::Failed => false,
            File::Open(file) => match file.finish() {
                Ok(()) => true,
                // Another window has deleted the start, taking it for a match that was left.
                Err(error) if error.kind() == io::ErrorKind::NotFound => false,
                Err(error) => {
                    self.news.push(Err(error));
                    false
                }
            },
        };
        if !stored {
            self.unstored.push((self.title.clone(), self.bytes.clone()));
        }
    }

    /// Builds at least one piece of a report, and more until `budget` is spent.
    pub fn build_reports(&mut self, budget: Duration, create: Create) {
        let started = Instant::now();
        while let Some(mut report) = self.unbuilt.pop_front() {
            if let Some(piece) = report.rest.next() {
                report.bytes.extend(piece);
                self.unbuilt.push_front(report);
            } else {
                self.news.push(store(create, FileKind::DesyncReport, &report.title, report.bytes));
            }
            if started.elapsed() >= budget {
                break;
            }
        }
    }

    fn open(&mut self, create: Create) {
        let opened = create(FileKind::Replay, &self.title)
            .and_then(|mut file| file.append(self.bytes.clone()).map(|()| file));
        match opened {
            Ok(file) => self.file = File::Open(file),
            Err(error) => self.fail(error),
        }
    }

    fn append(&mut self, bytes: Vec<u8>) {
        self.bytes.extend(&bytes);
        if let File::Open(file) = &mut self.file
            && !bytes.is_empty()
            && let Err(error) = file.append(bytes)
        {
            self.fail(error);
        }
    }

    fn fail(&mut self, error: io::Error) {
        self.file = File::Failed;
        self.news.push(Err(error));
    }
}

/// Writes a whole file, and tells where it is.
pub(super) fn store(
    create: Create,
    kind: FileKind,
    title: &str,
    bytes: Vec<u8>,
) -> io::Result<String> {
    let mut file = create(kind, title)?;
    let place = file.place();
    file.append(bytes)?;
    file.finish().map(|()| place)
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use kickback_protocol::{Hex64, Mode, Tick};
    use kickback_replay::{Ending, Info, Replay};
    use kickback_sim::{Arena, GameStart, Log, Step};
    use kickback_sim::{Phase, World};

    use super::*;

    /// Holds the finished files. When it is full, that shows only on finishing one.
    #[derive(Clone, Default)]
    struct Disk {
        files: Arc<Mutex<Vec<Info>>>,
        full: bool,
    }

    struct Writing(Disk, Vec<u8>);

    impl Sink for Writing {
        fn place(&self) -> String {
            "here".into()
        }

        fn append(&mut self, bytes: Vec<u8>) -> io::Result<()> {
            self.1.extend(bytes);
            Ok(())
        }

        fn finish(self: Box<Self>) -> io::Result<()> {
            let Writing(disk, bytes) = *self;
            if disk.full {
                return Err(io::ErrorKind::StorageFull.into());
            }
            disk.files.lock().unwrap().push(Replay::from_bytes(&bytes).unwrap().info().clone());
            Ok(())
        }
    }

    impl Disk {
        fn creator(&self) -> impl Fn(FileKind, &str) -> io::Result<Box<dyn Sink>> {
            |_, _| Ok(Box::new(Writing(self.clone(), Vec::new())))
        }

        fn files(&self) -> Vec<Info> {
            self.files.lock().unwrap().clone()
        }
    }

    /// Starts a match on `tape`, and plays it until `done`.
    fn play(tape: &mut Tape, disk: &Disk, done: impl Fn(&World) -> bool) -> (World, Log) {
        let start = GameStart {
            match_id: Hex64(1),
            player_id: None,
            token: None,
            mode: Mode::Lockstep,
            strict: false,
            settings: kickback_sim::MatchOptions {
                arena: Arena::Table,
                seconds: 60,
                ..Default::default()
            },
            seed: 1,
            log_end: None,
            round: 0,
        };
        let (mut world, mut log) =
            (World::new(start.settings.with_seed(start.seed)), Log::default());
        tape.take(Record::Start(start), &disk.creator());
        while !done(&world) {
            let step = Step::default();
            world.step(&step);
            log.push(&step);
            let view = Arc::new(world.view());
            tape.take(Record::Tick { step, view, hash: None }, &disk.creator());
        }
        (world, log)
    }

    fn desync(tape: &mut Tape, disk: &Disk, count: usize) {
        let (world, log) = play(tape, disk, |world| world.tick() == Tick(1));
        let record = Record::Desync { tick: Tick(1), log, views: vec![Arc::new(world.view())] };
        (0..count).for_each(|_| tape.take(record.clone(), &disk.creator()));
    }

    fn has_begun(world: &World) -> bool {
        world.summary().clock > 0
    }

    #[test]
    fn a_match_is_stored_from_its_first_tick_but_only_if_play_began() {
        let (mut tape, disk) = (Tape::default(), Disk::default());
        play(&mut tape, &disk, |world| world.view().status.phase == Phase::KickOff(1));
        tape.finish(None);
        assert_eq!(disk.files(), []);
        let (world, _) = play(&mut tape, &disk, has_begun);
        tape.finish(None);
        let [file] = &disk.files()[..] else { panic!("one match is one file") };
        assert_eq!((file.ticks, &file.ending), (world.tick(), &Ending::Left));
    }

    #[test]
    fn a_failed_last_write_is_told_and_the_match_stays_in_memory() {
        let (mut tape, disk) = (Tape::default(), Disk { full: true, ..Disk::default() });
        let (world, _) = play(&mut tape, &disk, has_begun);
        assert!(tape.news.is_empty());
        tape.finish(None);
        let [Err(error)] = &tape.news[..] else { panic!("no trouble among {:?}", tape.news) };
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
        assert_eq!(Replay::from_bytes(&tape.bytes).unwrap().info().ticks, world.tick());
    }

    #[test]
    fn a_recording_that_does_not_reach_the_rooms_score_is_no_result() {
        let (mut tape, disk) = (Tape::default(), Disk::default());
        for score in [[0, 0], [3, 0]] {
            play(&mut tape, &disk, has_begun);
            tape.finish(Some(&MatchOver { score, void: None, verified: true }));
        }
        let endings: Vec<_> = disk.files().into_iter().map(|file| file.ending).collect();
        assert_eq!(endings, [Ending::Finished, Ending::Left]);
    }

    #[test]
    fn a_report_is_built_over_several_frames_and_stored_whole() {
        let (mut tape, disk) = (Tape::default(), Disk::default());
        desync(&mut tape, &disk, 1);
        tape.build_reports(Duration::ZERO, &disk.creator());
        assert_eq!(disk.files(), []);
        (0..10).for_each(|_| tape.build_reports(Duration::ZERO, &disk.creator()));
        let [report] = &disk.files()[..] else { panic!("no report") };
        assert_eq!((report.desync, &report.ending), (Some(Tick(1)), &Ending::Finished));
    }

    #[test]
    fn each_match_saves_only_its_first_reports() {
        let (mut tape, disk) = (Tape::default(), Disk::default());
        desync(&mut tape, &disk, 100);
        desync(&mut tape, &disk, 1);
        tape.build_reports(Duration::MAX, &disk.creator());
        assert_eq!(disk.files().len(), MAX_REPORTS + 1);
    }
}
