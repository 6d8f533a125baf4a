//! `--record`: the match's replay, and any desync reports beside it.

use std::{
    fs::{self, File},
    mem,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Context;
use kickback_replay::{FileSink, REPORT_EXTENSION, Recorder};
use kickback_visit::{Record, Visit};

pub struct Recording {
    path: PathBuf,
    recorder: Option<Recorder>,
    file: Output,
}

enum Output {
    /// The file comes with the first tick, so a run that reaches no match leaves none.
    Unopened,
    Open(FileSink),
    /// It holds one match, and no rematch.
    Finished,
}

impl Recording {
    /// Fails now, and not once others are playing with this bot, if `path` cannot be created.
    pub fn create(path: &Path) -> anyhow::Result<Recording> {
        File::create_new(path)
            .map(drop)
            .and_then(|()| fs::remove_file(path))
            .with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Recording { path: path.into(), recorder: None, file: Output::Unopened })
    }

    /// Writes what the client has confirmed since the last call.
    pub fn take(&mut self, visit: &Visit) -> anyhow::Result<()> {
        for record in visit.take_records() {
            self.write(record).with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        Ok(())
    }

    fn write(&mut self, record: Record) -> anyhow::Result<()> {
        match (record, &mut self.recorder) {
            (Record::Start(start), _) if matches!(self.file, Output::Unopened) => {
                self.recorder =
                    Some(Recorder::new(&start, SystemTime::UNIX_EPOCH.elapsed()?.as_secs()));
            }
            (Record::Name { tick, seat, name }, Some(recorder)) => recorder.name(tick, seat, &name),
            (Record::Tick { step, view, hash }, Some(recorder)) => {
                recorder.tick(&step, &view, hash);
                if let Output::Unopened = self.file {
                    self.file = Output::Open(FileSink::create(&self.path)?);
                }
                if let Output::Open(sink) = &self.file {
                    sink.write(recorder.take_bytes());
                }
            }
            (Record::Desync { tick, log, views }, Some(recorder)) => {
                let report =
                    FileSink::create_numbered(&self.path.with_extension(REPORT_EXTENSION))?;
                report.write(recorder.desync_report(tick, &log, &views));
                report.finish()?;
            }
            (Record::End(result), _) if matches!(self.file, Output::Open(_)) => {
                let file = mem::replace(&mut self.file, Output::Finished);
                if let (Some(recorder), Output::Open(sink)) = (self.recorder.take(), file) {
                    sink.write(recorder.finish(result.as_ref()));
                    sink.finish()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
