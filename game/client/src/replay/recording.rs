//! Feeds the running match to the [`Tape`], and tells the player how storing it went.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use bevy::prelude::*;
use kickback_protocol::Hex64;
use kickback_replay::Replay;
use kickback_visit::Visit;

use super::{
    ListedGoal,
    tape::{self, Create, Tape},
};
use crate::{
    platform::{FileKind, Platform},
    session::Session,
    toasts::Toasts,
};

/// Building desync reports takes one part in this many of a frame's time.
const REPORT_SHARE: u32 = 8;

/// What is being recorded. It is shared, so that a hidden tab, which gets no frames, can go on
/// recording from a timer: each of the netcode's records holds a whole view.
#[derive(Resource, Clone, Default)]
pub struct Recordings(Arc<Mutex<Tape>>);

impl Recordings {
    /// Records and stores what `connection` has played since the last call.
    pub(crate) fn keep_up(&self, connection: &Visit, create: Create) {
        let records = connection.take_records();
        let mut tape = self.tape();
        for record in records {
            tape.take(record, create);
        }
    }

    /// The latest match, which plays even if it could not be stored.
    pub fn latest(&self) -> Result<Replay, String> {
        Replay::from_bytes(&self.tape().bytes).map_err(|error| error.to_string())
    }

    /// The goals of that match, once all of it is recorded. There are none if the recording went out
    /// of sync, and does not end in the room's `score`.
    pub(crate) fn final_goals(&self, match_id: Hex64, score: [u8; 2]) -> Option<Vec<ListedGoal>> {
        if !self.tape().has_finished(match_id) {
            return None;
        }
        let replay = self.latest().ok().filter(|replay| replay.info().score == score);
        let goals = replay.and_then(|mut replay| ListedGoal::all(&mut replay).ok());
        Some(goals.unwrap_or_default())
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().expect("recording does not panic")
    }
}

pub(super) fn record(
    (recordings, session, platform): (Res<Recordings>, Option<Res<Session>>, Res<Platform>),
    mut toasts: ResMut<Toasts>,
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
) {
    let create: Create = &|kind, title| platform.create(kind, title);
    let exiting = !exits.is_empty();
    if let Some(session) = &session {
        recordings.tape().practice = session.plan.is_practice();
        recordings.keep_up(&session.connection, create);
    }
    let mut tape = recordings.tape();
    if session.is_none() || exiting {
        tape.finish(None);
    }
    tape.build_reports(if exiting { Duration::MAX } else { time.delta() / REPORT_SHARE }, create);
    for (title, bytes) in tape.unstored.drain(..) {
        if tape::store(create, FileKind::Replay, &title, bytes.clone()).is_err() {
            platform.hold_replay(&title, bytes);
            toasts.trouble("That match lasts only until you quit. Save it under Replays.");
        }
    }
    for news in tape.news.drain(..) {
        match news {
            Ok(place) => toasts.tell(format!("A desync report was saved as {place}")),
            // The window will show nothing more.
            Err(error) if exiting => error!("the recording could not be saved: {error}"),
            Err(error) => toasts.trouble(format!("The recording could not be saved: {error}")),
        }
    }
    while let Some(trouble) = platform.take_trouble() {
        toasts.trouble(trouble);
    }
}
