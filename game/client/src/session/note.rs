//! The note that gets a restarted game, or a reloaded tab, back into its room as the same member.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::Failure;
use kickback_protocol::{Name, Refusal, RoomCode, Token};
use kickback_sim::RoomOptions;
use kickback_visit::Stage;
use serde::{Deserialize, Serialize};

use super::{Choices, Destination, Go, Plan, Session};
use crate::{
    platform::{Host, Launch, Platform, unix_time},
    toasts::Toasts,
};

/// A note is renewed this often while the player is in the room.
const RENEWAL: Duration = Duration::from_secs(5);
/// A room keeps a seat for 30 s from when it notices that the player has gone.
pub(crate) const NOTE_LIFE: Duration = Duration::from_secs(60);

/// What the player is to a room.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Standing {
    Player,
    Spectator,
    Removed,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Note {
    /// None for the host's own choice of server, which may have to be started again.
    server: Option<String>,
    code: RoomCode,
    /// For opening the room again, if the server has lost it.
    options: RoomOptions,
    name: Name,
    /// The name that the command line or the address gave, which a restart gives again.
    launch_name: Option<Name>,
    token: Token,
    standing: Standing,
}

#[derive(Serialize, Deserialize)]
struct Dated {
    note: Note,
    /// Since the Unix epoch.
    written: Duration,
}

/// The room whose host last removed the player. It knows them only by their token, so that outlives
/// the session.
#[derive(Resource, Default)]
pub(super) struct Removal(Option<Note>);

impl Removal {
    /// The token that `plan` has to show.
    pub fn token_for(&self, plan: &Plan) -> Option<Token> {
        let note = self.0.as_ref()?;
        matches!(&plan.to, Destination::Room { code, .. } if *code == note.code)
            .then_some(note.token)
    }
}

impl Note {
    fn of(session: &Session, launch: &Launch, name: &Name) -> Option<Note> {
        let standing = match session.failure.as_ref().map(Failure::refusal) {
            _ if session.plan.is_practice() => return None,
            Some(Some(Refusal::Removed)) => Standing::Removed,
            Some(_) => return None,
            None if session.plan.watch => Standing::Spectator,
            None => Standing::Player,
        };
        Some(Note {
            server: session.plan.server.as_ref().map(ToString::to_string),
            code: session.code.clone()?,
            options: session.lobby.as_ref().map_or(session.plan.options, |lobby| lobby.options),
            name: name.clone(),
            launch_name: launch.name.clone(),
            token: session.plan.token?,
            standing,
        })
    }
}

impl Dated {
    /// A launch that names the note's room takes it at any age: an unknown token does no harm.
    fn fits(&self, launch: &Launch) -> bool {
        let note = &self.note;
        let same_server =
            launch.server.as_ref().is_none_or(|server| Some(server.to_string()) == note.server);
        let same_player = (launch.name.as_ref())
            .is_none_or(|name| *name == note.name || launch.name == note.launch_name);
        let wanted = match (&launch.room, note.standing) {
            (Some(code), Standing::Removed) => *code == note.code,
            (Some(code), standing) => {
                *code == note.code && launch.watch == (standing == Standing::Spectator)
            }
            (None, Standing::Removed) => false,
            (None, _) => !launch.watch && unix_time().abs_diff(self.written) < NOTE_LIFE,
        };
        same_server && same_player && wanted
    }
}

/// The way back to the room of an earlier run, unless `launch` asks for something else.
pub(super) fn claim(host: &mut dyn Host, launch: &Launch, choices: &mut Choices) -> Option<Plan> {
    let read = |text: &str| serde_json::from_str::<Dated>(text).ok();
    let text = host.claim_seat(&|text| read(text).is_some_and(|dated| dated.fits(launch)))?;
    let note = read(&text)?.note;
    let watch = launch.watch || note.standing == Standing::Spectator;
    let to = Destination::Room { code: note.code, create: launch.room.is_some() && !watch };
    let server = note.server.map(|server| server.parse()).transpose().ok()?;
    choices.name = note.name;
    Some(Plan { server, watch, token: Some(note.token), ..Plan::new(to, note.options) })
}

/// The player did not ask for the way back, so finding the room gone is news and not a failure.
pub(super) fn give_up_quietly(
    mut session: ResMut<Session>,
    mut toasts: ResMut<Toasts>,
    mut go: MessageWriter<Go>,
) {
    let Some(token) = session.plan.token.filter(|_| session.lobby.is_none()) else { return };
    if session.failure.as_ref().and_then(Failure::refusal) == Some(Refusal::NoSuchRoom) {
        toasts.tell(match token.match_id {
            Token::NO_MATCH => "The room that you were in has closed.",
            _ => "The match that you were in has ended.",
        });
        session.stage = Stage::Connecting;
        go.write(Go::Home);
    }
}

/// What [`keep`] last stored, and when to store it again.
#[derive(Default)]
pub(super) struct Stored {
    note: Option<Note>,
    renewal: Duration,
}

pub(super) fn keep(
    session: Option<Res<Session>>,
    (launch, choices, time): (Res<Launch>, Res<Choices>, Res<Time<Real>>),
    (mut platform, mut removal): (ResMut<Platform>, ResMut<Removal>),
    mut stored: Local<Stored>,
) {
    let present = session.and_then(|session| Note::of(&session, &launch, &choices.name));
    if present.as_ref().is_some_and(|note| note.standing == Standing::Removed) {
        removal.0.clone_from(&present);
    }
    let note = present.or_else(|| removal.0.clone());
    if note == stored.note && (note.is_none() || time.elapsed() < stored.renewal) {
        return;
    }
    *stored = Stored { note: note.clone(), renewal: time.elapsed() + RENEWAL };
    let dated = note.map(|note| Dated { note, written: unix_time() });
    let text = dated.map(|dated| serde_json::to_string(&dated).expect("a note is plain data"));
    if let Err(error) = platform.keep_seat(text.as_deref()) {
        warn_once!("a restart will not get this seat back: {error}");
    }
}
