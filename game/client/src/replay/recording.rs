//! Writes each match to a file as it is played, and a report when it desyncs.

use std::io;

use bevy::prelude::*;
use kickback_netcode::Record;
use kickback_protocol::MatchOver;
use kickback_replay::{Recorder, Replay};

use crate::{
    platform::{self, FileKind, Platform, Sink},
    screens::Toasts,
    session::Session,
};

/// The recording of the running match, and the bytes of the latest.
#[derive(Resource, Default)]
pub(crate) struct Recordings {
    recorder: Option<Recorder>,
    /// What goes in the files' names.
    title: String,
    /// None once writing has failed.
    file: Option<Box<dyn Sink>>,
    bytes: Vec<u8>,
}

impl Recordings {
    /// The latest match, which plays even if it could not be stored.
    pub fn latest(&self) -> Result<Replay, String> {
        Replay::from_bytes(&self.bytes).map_err(|error| error.to_string())
    }

    fn store(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.bytes.extend(&bytes);
        let stored = self.file.as_mut().map_or(Ok(()), |file| file.append(bytes));
        stored.inspect_err(|_| self.file = None)
    }

    fn finish(&mut self, over: Option<&MatchOver>) -> io::Result<()> {
        let Some(recorder) = self.recorder.take() else { return Ok(()) };
        self.store(recorder.finish(over)).inspect(|()| self.file = None)
    }

    fn take(
        &mut self,
        record: Record,
        session: &Session,
        platform: &Platform,
        toasts: &mut Toasts,
    ) -> io::Result<()> {
        match (record, &mut self.recorder) {
            (Record::Start(start), _) => {
                let finished = self.finish(None);
                self.recorder = Some(Recorder::new(&start, platform::unix_time().as_secs()));
                self.title = format!("{}_{}", start.arena, start.mode);
                self.bytes.clear();
                finished
            }
            (Record::Tick { step, view, hash }, Some(recorder)) => {
                session.lobby.iter().for_each(|lobby| recorder.names(lobby));
                recorder.tick(&step, &view, hash);
                let bytes = recorder.take_bytes();
                // The file comes with the first tick, so a match that never began leaves none.
                let created = match self.bytes.is_empty() && !bytes.is_empty() {
                    true => platform
                        .create(FileKind::Replay, &self.title)
                        .map(|file| self.file = Some(file)),
                    false => Ok(()),
                };
                self.store(bytes).and(created)
            }
            (Record::Desync { tick, log, views }, Some(recorder)) => {
                let mut file = platform.create(FileKind::DesyncReport, &self.title)?;
                file.append(recorder.desync_report(tick, &log, &views))?;
                toasts.tell(format!("A desync report was saved as {}", file.place()));
                Ok(())
            }
            (Record::End(over), _) => self.finish(over.as_ref()),
            (_, None) => Ok(()),
        }
    }
}

/// Closing the window in a match keeps its last seconds too.
impl Drop for Recordings {
    fn drop(&mut self) {
        if let Err(error) = self.finish(None) {
            warn!("the replay could not be saved: {error}");
        }
    }
}

pub(super) fn record(
    mut recordings: ResMut<Recordings>,
    (session, platform): (Option<Res<Session>>, Res<Platform>),
    mut toasts: ResMut<Toasts>,
) {
    let mut outcome = Ok(());
    if session.as_ref().is_none_or(|session| session.is_added()) {
        outcome = recordings.finish(None);
    }
    // The names can come a moment after the first ticks, which wait for them.
    if let Some(session) = session.filter(|session| session.lobby.is_some()) {
        for record in session.connection.with(|client| client.take_records()) {
            outcome = recordings.take(record, &session, &platform, &mut toasts).and(outcome);
        }
    }
    if let Err(error) = outcome {
        toasts.trouble(format!("The recording could not be saved: {error}"));
    }
}
