//! The connection, for the page to drive between frames. A hidden tab gets no frames at all.

use std::cell::RefCell;

use bevy::prelude::*;
use kickback_netcode::{Connection, Report};
use wasm_bindgen::prelude::*;

use super::{browser::shelve, page};
use crate::{replay::Recordings, session::Session};

thread_local! {
    static CONNECTION: RefCell<Option<(Connection, Recordings)>> = const { RefCell::new(None) };
}

pub(super) fn follow_session(session: Option<Res<Session>>, recordings: Res<Recordings>) {
    let ended = session.as_ref().is_none_or(|session| session.is_added());
    let live = session.map(|session| (session.connection.clone(), recordings.clone()));
    if CONNECTION.replace(live).is_some() && ended {
        page::close_links();
    }
}

/// Moves the connection on to the present, and tells whether there is one.
#[wasm_bindgen]
pub fn pump(hidden: bool) -> bool {
    CONNECTION.with_borrow(|connection| {
        let Some((connection, recordings)) = connection else { return false };
        connection.with(|client| client.set_hidden(hidden));
        connection.pump();
        recordings.keep_up(connection, &shelve);
        true
    })
}

/// It is empty outside a room.
pub(super) fn report() -> Report {
    let read = |(connection, _): &(Connection, _)| connection.with(|client| client.report());
    CONNECTION.with_borrow(|connection| connection.as_ref().map(read)).unwrap_or_default()
}
