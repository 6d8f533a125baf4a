//! Being in a room: opening the connection, reading its state once a frame, and leaving.

mod note;
mod plan;
mod stored_name;

use std::time::Duration;

use bevy::{prelude::*, window::WindowOccluded};
use kickback_netcode::{Failure, NetProfile, Notice, ServerUrl, Stats};
use kickback_protocol::{Guests, Name, RoomCode, Seat};
use kickback_sim::{Command, GameStart, Lobby, RoomOptions};
use kickback_visit::{News, Stage, Visit};

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use note::NOTE_LIFE;
pub use plan::{Choices, Destination, Invite, Plan};

use crate::{
    names::{self, Names},
    place::Screen,
    platform::{Launch, Platform},
    schedule::UpdateSystems,
    settings::Settings,
    sound::Cue,
    toasts::Toasts,
};

/// A request to change rooms. Either one gives up the present seat.
#[derive(Message, Clone)]
#[allow(clippy::large_enum_variant, reason = "one is sent for a click")]
pub enum Go {
    /// Opens a session.
    To(Plan),
    /// Goes back to the menu.
    Home,
}

/// The room that the player is in, as of this frame.
#[derive(Resource)]
pub struct Session {
    /// The netcode.
    pub connection: Visit,
    /// How the player got here, with the token of their latest seat.
    pub plan: Plan,
    /// The server; none in practice.
    pub server: Option<ServerUrl>,
    /// Where things stand.
    pub stage: Stage,
    /// For how long they have.
    pub stage_age: Duration,
    /// Whether the socket is broken and being mended.
    pub reconnecting: bool,
    /// Why the room is lost, if it is. A result stays on screen after that.
    pub failure: Option<Failure>,
    /// The room's code, once known.
    pub code: Option<RoomCode>,
    /// The player's seat.
    pub seat: Option<Seat>,
    /// Who is in the room.
    pub lobby: Option<Lobby>,
    /// The spectators and those who were removed, if the player is host.
    pub guests: Guests,
    /// The running or the last match.
    pub game: Option<GameStart>,
    /// The players in the room, by seat.
    pub names: Names,
    /// The network's figures.
    pub stats: Stats,
    /// The lag that the player has added on purpose.
    pub net: NetProfile,
}

impl Session {
    fn open(plan: Plan, server: Option<ServerUrl>, connection: Visit) -> Session {
        Session {
            stats: Stats::default(),
            connection,
            plan,
            server,
            stage: Stage::Connecting,
            stage_age: Duration::ZERO,
            reconnecting: false,
            failure: None,
            code: None,
            seat: None,
            lobby: None,
            guests: Guests::default(),
            game: None,
            names: Names::default(),
            net: NetProfile::default(),
        }
    }

    /// Asks something of the room.
    pub fn command(&self, command: Command) {
        self.connection.with(|client| client.command(command));
    }

    /// Whether the player may change the room's options and remove others.
    pub fn is_host(&self) -> bool {
        self.seat.is_some() && self.lobby.as_ref().is_some_and(|lobby| lobby.host == self.seat)
    }

    /// Whether the player is watching, and could take a seat.
    pub fn can_sit(&self) -> bool {
        let room = self.lobby.as_ref().zip(self.code.as_ref());
        self.seat.is_none()
            && room.is_some_and(|(lobby, code)| {
                lobby.players.len() < code.capacity::<kickback_sim::World>(lobby.options.mode)
            })
    }

    /// The link that brings a friend here.
    pub fn invite(&self) -> Option<String> {
        Some(self.server.as_ref()?.invite(self.code.as_ref()?))
    }

    /// The plan for another try. A room that was reached is made anew if the server has lost it.
    pub fn retry(&self) -> Plan {
        let reached =
            self.code.clone().zip(self.lobby.as_ref()).filter(|_| !self.plan.is_practice());
        let Some((code, lobby)) = reached else { return self.plan.clone() };
        let to = Destination::Room { code, create: true };
        Plan { to, options: lobby.options, ..self.plan.clone() }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let (launch, settings) = (app.world().resource::<Launch>(), app.world().resource::<Settings>());
    let name = launch.name.clone().unwrap_or_else(|| settings.name.clone());
    let options = RoomOptions { mode: launch.mode.unwrap_or_default(), ..default() };
    app.insert_resource(Choices { name, options }).add_message::<Go>();
    app.init_resource::<note::Removal>();
    app.add_systems(Startup, follow_launch);
    app.add_systems(Update, stored_name::follow.in_set(UpdateSystems::Play));
    let in_room = (read_room, note::give_up_quietly, report_hiding)
        .chain()
        .run_if(resource_exists::<Session>);
    app.add_systems(Update, (go, in_room, note::keep).chain().in_set(UpdateSystems::Listen));
}

fn follow_launch(
    launch: Res<Launch>,
    mut choices: ResMut<Choices>,
    mut platform: ResMut<Platform>,
    mut go: MessageWriter<Go>,
) {
    let plan = note::claim(&mut ***platform, &launch, &mut choices).or_else(|| {
        let to = Destination::Room { code: launch.room.clone()?, create: !launch.watch };
        Some(Plan { watch: launch.watch, expects_company: true, ..Plan::new(to, choices.options) })
    });
    go.write_batch(plan.map(Go::To));
}

fn go(
    mut commands: Commands,
    mut requests: MessageReader<Go>,
    (session, launch, choices): (Option<Res<Session>>, Res<Launch>, Res<Choices>),
    (mut platform, removal): (ResMut<Platform>, Res<note::Removal>),
    mut screen: ResMut<Screen>,
) {
    let Some(request) = requests.read().last().cloned() else { return };
    if let Some(session) = session {
        session.connection.with(|client| client.leave());
        commands.remove_resource::<Session>();
    }
    let Go::To(mut plan) = request else { return *screen = Screen::Title };
    plan.token = plan.token.or(removal.token_for(&plan));
    let request = plan.request(&choices.name);
    commands.insert_resource(match plan.to {
        Destination::Practice { networked } => {
            Session::open(plan, None, Visit::practise(request, networked))
        }
        _ => {
            plan.server = plan.server.or_else(|| launch.server.clone());
            let server = plan.server.clone().unwrap_or_else(|| platform.server());
            Session::open(plan, Some(server.clone()), Visit::open(server, request))
        }
    });
    *screen = Screen::Room;
}

fn read_room(
    mut session: ResMut<Session>,
    time: Res<Time<Real>>,
    mut toasts: ResMut<Toasts>,
    mut cues: MessageWriter<Cue>,
) {
    let session = &mut *session;
    session.connection.pump();
    let (stage, lobby, game) = session.connection.with(|client| {
        (session.reconnecting, session.stats) = (client.is_reconnecting(), client.stats());
        (session.code, session.seat) = (client.code().cloned(), client.seat());
        (session.failure, session.plan.token) = (client.failure().cloned(), client.token());
        session.guests.clone_from(client.guests());
        (client.stage(), client.lobby().cloned(), client.match_start().cloned())
    });
    session.connection.take_news().into_iter().filter_map(news).for_each(|news| toasts.tell(news));

    session.stage_age += time.delta();
    if std::mem::discriminant(&stage) != std::mem::discriminant(&session.stage) {
        session.stage_age = Duration::ZERO;
        match (&session.stage, &stage) {
            (_, Stage::Failed(_)) => drop(cues.write(Cue::Error)),
            (Stage::Searching, _) => drop(cues.write(Cue::Notice)),
            _ => {}
        }
    }
    if lobby != session.lobby {
        session.names = lobby.as_ref().map(names::of_lobby).unwrap_or_default();
    }
    if let Some(lobby) = &lobby {
        session.plan.watch = session.seat.is_none();
        session.plan.expects_company &=
            lobby.players.len() <= 1 && lobby.spectators == 0 && game.is_none();
    }
    (session.stage, session.lobby, session.game) = (stage, lobby, game);
}

/// A notice as the screen shows it, unless the HUD says the same for as long as it holds.
fn news(mut news: News) -> Option<String> {
    let News::Room(notice) = &mut news else { return Some(news.to_string()) };
    match notice {
        Notice::Away(_) | Notice::Gone(_) | Notice::ServerLost => return None,
        Notice::Joined(name)
        | Notice::Back(name)
        | Notice::Disconnected(name)
        | Notice::Returned(name)
        | Notice::NewHost(name)
        | Notice::Eliminated(name, _) => {
            *name = Name::new(&names::legible(name));
        }
        _ => {}
    }
    Some(news.to_string())
}

/// A window that cannot be seen hands its seat to a bot.
fn report_hiding(session: Res<Session>, mut occlusions: MessageReader<WindowOccluded>) {
    if let Some(latest) = occlusions.read().last() {
        session.connection.set_hidden(latest.occluded);
    }
}
