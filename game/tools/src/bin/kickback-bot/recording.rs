//! `--record`: the match's replay, and any desync reports beside it.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Context;
use kickback_netcode::{Client, Record};
use kickback_replay::{FileSink, REPORT_EXTENSION, Recorder};

pub struct Recording {
    path: PathBuf,
    sink: Option<FileSink>,
    recorder: Option<Recorder>,
}

impl Recording {
    pub fn create(path: &Path) -> anyhow::Result<Recording> {
        let sink =
            FileSink::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Recording { path: path.into(), sink: Some(sink), recorder: None })
    }

    /// Writes what the client has confirmed since the last call.
    pub fn take(&mut self, client: &mut Client) -> anyhow::Result<()> {
        for record in client.take_records() {
            self.write(record).with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        if let Some((recorder, sink)) = self.recorder.as_mut().zip(self.sink.as_mut()) {
            client.lobby().into_iter().for_each(|lobby| recorder.names(lobby));
            sink.write(recorder.take_bytes());
        }
        Ok(())
    }

    fn write(&mut self, record: Record) -> anyhow::Result<()> {
        match (record, &mut self.recorder) {
            (Record::Start(start), None) => {
                self.recorder =
                    Some(Recorder::new(&start, SystemTime::UNIX_EPOCH.elapsed()?.as_secs()));
            }
            (Record::Tick { step, view, hash }, Some(recorder)) => {
                recorder.tick(&step, &view, hash)
            }
            (Record::Desync { tick, log, views }, Some(recorder)) => {
                let report =
                    FileSink::create_numbered(&self.path.with_extension(REPORT_EXTENSION))?;
                report.write(recorder.desync_report(tick, &log, &views));
                report.finish()?;
            }
            (Record::End(result), _) => {
                if let Some((recorder, sink)) = self.recorder.take().zip(self.sink.take()) {
                    sink.write(recorder.finish(result.as_ref()));
                    sink.finish()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
