//! A player's whole visit: finding a room, staying connected to it, and the matches played there.

mod figures;
mod inbox;
mod reconnect;

use std::{sync::Arc, time::Duration};

use kickback_protocol::{
    Command, GameStart, Guests, Input, InputLatch, Lobby, MAX_SEATS, MatchOver, Mode, Presence,
    Rendezvous, RoomCode, Seat, Token, Welcome,
};
use kickback_sim::{FINGERPRINT, Status, View};

use self::reconnect::State;
use crate::{
    Failure, Incoming, NetProfile, Notice, Outgoing, Path, Record, Request, game::Game,
    stepper::Stepper, uplink::Uplink,
};

/// How often to ask again for a change of presence, which the room may put off.
const PRESENCE_INTERVAL: Duration = Duration::from_millis(250);
/// Notices that nobody takes are dropped past this many.
const MAX_NOTICES: usize = 32;

/// What a client is doing.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// Waiting for the server's first answer.
    Connecting,
    /// Waiting for a quick-match opponent.
    Searching,
    /// In a room, before its first match.
    Lobby,
    /// Simulating the log at full speed.
    CatchingUp {
        /// From 0 to 1.
        progress: f32,
    },
    /// Playing or watching.
    Playing,
    /// The match has ended. This lasts until the next one starts, even if the room is lost
    /// meanwhile; [`Client::failure`] says so then.
    Over(MatchOver),
    /// It has given up.
    Failed(Failure),
}

/// One player's or spectator's netcode, in either mode.
///
/// It has no socket and no clock. A transport calls [`deliver`](Client::deliver) with what arrived,
/// then [`update`](Client::update), then [`poll`](Client::poll) until that is empty. `now` is the
/// time since any fixed start.
pub struct Client {
    request: Request,
    uplink: Uplink,
    stepper: Stepper,
    latch: InputLatch,
    state: State,
    /// How often it has tried to reconnect.
    attempts: u32,
    room: Option<RoomCode>,
    /// The room's last word on who this client is.
    welcome: Option<Welcome>,
    lobby: Option<Lobby>,
    guests: Guests,
    game: Option<Game>,
    /// When the wait for play began: at first connecting, or when the room filled.
    waiting_since: Option<Duration>,
    hidden: bool,
    next_presence: Duration,
    notices: Vec<Notice>,
    records: Vec<Record>,
}

impl Client {
    /// A client that connects on its first update. `seed` drives the network emulator.
    pub fn new(mut request: Request, seed: u64) -> Client {
        request.join.fingerprint.get_or_insert(FINGERPRINT);
        Client {
            uplink: Uplink::new(request.net, seed),
            stepper: Stepper { fault: request.fault, cost_us: None },
            latch: InputLatch::default(),
            state: State::New,
            attempts: 0,
            room: request.room.clone(),
            welcome: None,
            lobby: None,
            guests: Guests::default(),
            game: None,
            waiting_since: None,
            hidden: request.join.away,
            next_presence: Duration::ZERO,
            notices: Vec::new(),
            records: Vec::new(),
            request,
        }
    }

    /// Something has arrived.
    pub fn deliver(&mut self, item: Incoming, now: Duration) {
        self.uplink.deliver(item, now);
    }

    /// Says which seats have a direct link.
    pub fn set_direct(&mut self, direct: [bool; MAX_SEATS]) {
        self.uplink.direct = direct;
    }

    /// Reads what has arrived, and simulates and sends whatever is due.
    pub fn update(&mut self, now: Duration) {
        self.waiting_since.get_or_insert(now);
        while let Some(item) = self.uplink.receive(now) {
            match item {
                Incoming::Message(bytes) => self.read(&bytes, now),
                Incoming::Closed(cause) => self.socket_closed(cause, now),
                Incoming::Datagram(seat, packet) => {
                    if let Some(game) = &mut self.game {
                        game.packet(seat, &packet, Path::Direct, now);
                    }
                }
            }
        }
        self.stay_connected(now);
        let seat = self.seat();
        if let Some(game) = &mut self.game {
            game.update(seat, &mut self.latch, &mut self.uplink, now);
        }
        self.keep_presence(now);
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    /// The next thing for the transport to do.
    pub fn poll(&mut self, now: Duration) -> Option<Outgoing> {
        self.uplink.poll(now)
    }

    /// Whether another update would simulate more right now.
    pub fn has_backlog(&self) -> bool {
        self.game.as_ref().is_some_and(Game::has_backlog)
    }

    /// Whether it has left or failed, and its last message is out.
    pub fn is_closed(&self) -> bool {
        self.failure().is_some() && self.uplink.is_finished()
    }

    /// The player's input. Its movement is held, and its press is latched until it is in the log.
    pub fn input(&mut self, input: Input) {
        self.latch.put(input);
    }

    /// Asks something of the room.
    pub fn command(&mut self, command: Command) {
        match &command {
            Command::Rename(name) => self.request.join.name = name.clone(),
            // A rematch needs the room, so now its loss matters more than the result.
            Command::Ready(_) | Command::Start if self.failure().is_some() => self.drop_game(),
            _ => {}
        }
        self.uplink.send(command);
    }

    /// While the player is not looking, a bot plays their seat.
    pub fn set_hidden(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.hidden, hidden) != hidden {
            self.next_presence = Duration::ZERO;
            if let Some(game) = &mut self.game {
                game.presenter.drop_effects();
            }
        }
    }

    /// Changes the lag, jitter and loss that are added to this client's links.
    pub fn set_net(&mut self, net: NetProfile) {
        self.uplink.set_net(net);
    }

    /// Gives up the seat and disconnects.
    pub fn leave(&mut self) {
        self.uplink.send(Command::Leave);
        self.close();
    }

    /// Disconnects. The room keeps the seat for a while.
    pub fn close(&mut self) {
        self.fail(Failure::Left);
    }

    /// What the client is doing.
    pub fn stage(&self) -> Stage {
        match (&self.game, &self.state) {
            (Some(Game { result: Some(result), .. }), _) => Stage::Over(result.clone()),
            (_, State::Closed(failure)) => Stage::Failed(failure.clone()),
            (Some(game), _) if game.is_caught_up() => Stage::Playing,
            (Some(game), _) => Stage::CatchingUp { progress: game.progress() },
            (None, State::Searching | State::Meeting { .. }) => Stage::Searching,
            (None, _) if self.lobby.is_some() => Stage::Lobby,
            (None, _) => Stage::Connecting,
        }
    }

    /// Why it has given up on the room, if it has.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.state {
            State::Closed(failure) => Some(failure),
            _ => None,
        }
    }

    /// Whether the room is out of reach for the moment.
    pub fn is_reconnecting(&self) -> bool {
        matches!(self.state, State::Reconnecting { .. })
    }

    /// Whether a room has welcomed this client, and is still in reach.
    pub(crate) fn is_in_room(&self) -> bool {
        matches!(self.state, State::InRoom | State::Meeting { until: Some(_), .. })
    }

    /// The room's code, once it is known.
    pub fn code(&self) -> Option<&RoomCode> {
        self.room.as_ref()
    }

    /// This player's seat; none for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.welcome.as_ref()?.player_id
    }

    /// Who is in the room.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// Whom this player may remove or readmit, besides the other players. Empty unless they are host.
    pub fn guests(&self) -> &Guests {
        &self.guests
    }

    /// The running or last match.
    pub fn game(&self) -> Option<&GameStart> {
        self.game.as_ref().map(|game| &game.start)
    }

    /// Makes another client this member, with their seat and their place as host.
    pub fn token(&self) -> Option<Token> {
        let Some(welcome) = &self.welcome else { return self.request.join.token };
        let unfinished = self.game.as_ref().filter(|game| game.result.is_none() || !game.ended);
        let match_id = unfinished.map_or(Token::NO_MATCH, |game| game.start.match_id);
        Some(Token { match_id, ..welcome.token })
    }

    /// Where to find peers, if this player should have direct links.
    pub fn rendezvous(&self) -> Option<&Rendezvous> {
        let rollback = self.lobby.as_ref()?.options.mode == Mode::Rollback;
        let wanted =
            rollback && self.request.webrtc && self.seat().is_some() && self.failure().is_none();
        self.welcome.as_ref().filter(|_| wanted).map(|welcome| &welcome.rendezvous)
    }

    /// What to draw at `now`, which should be the time of the last update.
    pub fn view(&mut self, now: Duration) -> Option<View> {
        self.game.as_mut().map(|game| game.view(now))
    }

    /// The newest simulated tick, predicted or not, for a bot to think about.
    pub fn newest(&self) -> Option<&Arc<View>> {
        self.game.as_ref().map(|game| &game.presenter.current)
    }

    /// The confirmed scoreboard.
    pub fn scoreboard(&self) -> Option<&Status> {
        self.game.as_ref().map(|game| &game.timeline.latest.status)
    }

    /// Whether this client has played or watched a live tick of the running or last match.
    pub fn is_live(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.tally.first_live_tick.is_some())
    }

    /// Whether the last match has no more ticks to simulate.
    pub fn is_played_out(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.ended)
    }

    /// What to tell the player since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// What a replay needs since the last call, if the request asked for it.
    pub fn take_records(&mut self) -> Vec<Record> {
        self.collect_records();
        std::mem::take(&mut self.records)
    }

    /// Measures what a step costs, by the real clock, so that the room can fit epochs to it.
    pub(crate) fn time_steps(&mut self) {
        self.stepper.cost_us = Some(0.0);
    }

    fn drop_game(&mut self) {
        if let Some(game) = &mut self.game {
            game.end();
        }
        self.collect_records();
        self.game = None;
    }

    fn collect_records(&mut self) {
        if let Some(records) = self.game.as_mut().and_then(|game| game.timeline.records.as_mut()) {
            self.records.append(records);
        }
    }

    fn is_in_match(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.result.is_none())
    }

    /// Whether a bot had better play this seat.
    fn wants_away(&self) -> bool {
        let running = self.game.as_ref().filter(|game| game.result.is_none());
        self.hidden || running.is_some_and(|game| !game.is_fit_to_play())
    }

    fn keep_presence(&mut self, now: Duration) {
        let Some(me) = self.seat().and_then(|seat| self.lobby.as_ref()?.player(seat)) else {
            return;
        };
        let away = self.wants_away();
        if away != (me.presence != Presence::Here) && now >= self.next_presence {
            self.next_presence = now + PRESENCE_INTERVAL;
            self.uplink.send(Command::Away(away));
        }
    }
}
