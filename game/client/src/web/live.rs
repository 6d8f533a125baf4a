//! The connection, for the page to drive between frames. A hidden tab gets no frames at all.

use std::cell::RefCell;

use bevy::prelude::*;
use kickback_visit::{Report, Visit};
use wasm_bindgen::prelude::*;

use super::{
    alert::{self, Awaited},
    browser::shelve,
    page,
};
use crate::{replay::Recordings, session::Session, sound::Volume};

/// What the last frame left for the time until the next.
struct Live {
    connection: Visit,
    recordings: Recordings,
    volume: Volume,
    /// What the player has seen, or been called back for.
    known: Awaited,
}

thread_local! {
    static LIVE: RefCell<Option<Live>> = const { RefCell::new(None) };
}

pub(super) fn follow_session(
    session: Option<Res<Session>>,
    (recordings, volume): (Res<Recordings>, Res<Volume>),
) {
    let ended = session.as_ref().is_none_or(|session| session.is_added());
    let live = session.map(|session| Live {
        connection: session.connection.clone(),
        recordings: recordings.clone(),
        volume: *volume,
        known: session.connection.with(|client| Awaited::of(client)),
    });
    if LIVE.replace(live).is_some() && ended {
        page::close_links();
    }
}

/// Moves the connection on to the present, and tells whether there is one.
#[wasm_bindgen]
pub fn pump(hidden: bool) -> bool {
    LIVE.with_borrow_mut(|live| {
        let Some(Live { connection, recordings, volume, known }) = live else { return false };
        connection.set_hidden(hidden);
        connection.pump();
        recordings.keep_up(connection, &shelve);
        if hidden {
            connection.with(|client| {
                alert::tell_news(*known, client, volume.gain());
                *known = Awaited::of(client);
            });
        }
        true
    })
}

/// It is empty outside a room.
pub(super) fn report() -> Report {
    let read = |live: &Live| live.connection.with(|client| client.report());
    LIVE.with_borrow(|live| live.as_ref().map(read)).unwrap_or_default()
}
