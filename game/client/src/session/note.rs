//! The note that gets a restarted game, or a reloaded tab, back into its seat.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::Stage;
use kickback_protocol::{Name, Refusal, RoomCode, Token};
use serde::{Deserialize, Serialize};

use super::{Choices, Destination, Go, Plan, Session};
use crate::{
    platform::{Host, Launch, Platform, unix_time},
    screens::Toasts,
};

/// A note is renewed this often while the match runs.
const RENEWAL: Duration = Duration::from_secs(5);
/// A room keeps a seat for 30 s from when it notices that the player has gone.
pub(crate) const NOTE_LIFE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Note {
    /// None for the host's own choice of server, which may have to be started again.
    server: Option<String>,
    code: RoomCode,
    name: Name,
    token: Token,
    /// Since the Unix epoch.
    written: Duration,
}

/// The way back to a seat that is still kept, unless `launch` asks for something else.
pub(super) fn claim(host: &mut dyn Host, launch: &Launch, choices: &mut Choices) -> Option<Plan> {
    let read = |text: &str| serde_json::from_str::<Note>(text).ok();
    let fits = |note: Note| {
        unix_time().abs_diff(note.written) < NOTE_LIFE
            && !launch.watch
            && launch.server.as_ref().is_none_or(|server| Some(server.to_string()) == note.server)
            && launch.room.as_ref().is_none_or(|code| *code == note.code)
            && launch.name.as_ref().is_none_or(|name| *name == note.name)
    };
    let note = read(&host.claim_seat(&|text| read(text).is_some_and(fits))?)?;
    let to = Destination::Room { code: note.code, create: launch.room.is_some() };
    let server = note.server.map(|server| server.parse()).transpose().ok()?;
    choices.name = note.name;
    Some(Plan { server, token: Some(note.token), ..Plan::new(to, choices.options) })
}

/// The player did not ask for the way back, so finding the room gone is news and not a failure.
pub(super) fn give_up_quietly(
    mut session: ResMut<Session>,
    mut toasts: ResMut<Toasts>,
    mut go: MessageWriter<Go>,
) {
    let returning = session.plan.token.is_some() && session.lobby.is_none();
    if returning
        && matches!(&session.stage, Stage::Failed(failure) if failure.refusal() == Some(Refusal::NoSuchRoom))
    {
        toasts.tell("The match that you were in has ended.");
        session.stage = Stage::Connecting;
        go.write(Go::Home);
    }
}

pub(super) fn keep(
    session: Option<Res<Session>>,
    (choices, time): (Res<Choices>, Res<Time<Real>>),
    mut platform: ResMut<Platform>,
    mut kept: Local<Option<(Token, Duration)>>,
) {
    let seated = session.as_deref().filter(|session| {
        !session.plan.is_practice() && !matches!(session.stage, Stage::Over(_) | Stage::Failed(_))
    });
    let note = seated.and_then(|session| {
        let server = session.plan.server.as_ref().map(ToString::to_string);
        let (code, token) = (session.code.clone()?, session.plan.token?);
        Some(Note { server, code, name: choices.name.clone(), token, written: unix_time() })
    });
    let token = note.as_ref().map(|note| note.token);
    if token == kept.map(|kept| kept.0) && kept.is_none_or(|kept| time.elapsed() < kept.1) {
        return;
    }
    *kept = token.map(|token| (token, time.elapsed() + RENEWAL));
    let text = note.map(|note| serde_json::to_string(&note).expect("a note is plain data"));
    if let Err(error) = platform.keep_seat(text.as_deref()) {
        warn_once!("a restart will not get this seat back: {error}");
    }
}
