//! Keeps the room's code in the address bar, so that a reload or a copied address leads to it.

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::RoomCode;

use super::page;
use crate::session::{Go, Session};

/// A room, and whether the player only watches it.
type Place = (RoomCode, bool);

/// `home` is the server that the address leads to.
pub(super) fn plugin(home: ServerUrl) -> impl Plugin {
    move |app: &mut App| {
        let home = home.clone();
        let show = move |session: Option<Res<Session>>, mut shown: Local<Option<Place>>| {
            let place = session.and_then(|session| place(&session, &home));
            if let Some((code, watch)) = place.as_ref().filter(|_| place != *shown) {
                page::show_room(code.as_str(), *watch);
            }
            *shown = place;
        };
        app.add_systems(Last, (show, forget_on_leaving).chain());
    }
}

/// Quick match's rooms are not for inviting to, and the address cannot name a room on another
/// server. The tab's note leads back to those.
fn place(session: &Session, home: &ServerUrl) -> Option<Place> {
    let reached = session.lobby.is_some() && session.server.as_ref() == Some(home);
    let code = session.code.clone().filter(|code| reached && !code.is_quick())?;
    Some((code, session.plan.watch))
}

/// Otherwise a reload would lead back into a room that the player has left.
fn forget_on_leaving(mut requests: MessageReader<Go>) {
    if requests.read().any(|request| matches!(request, Go::Home)) {
        page::forget_room();
    }
}
