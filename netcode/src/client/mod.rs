//! A player's whole visit: finding a room, staying connected to it, and the matches played there.

mod figures;
mod inbox;
mod reconnect;

use std::{sync::Arc, time::Duration};

use derive_where::derive_where;
use kickback_protocol::{
    Command, Game, GameStart, Guests, InputLatch, Lobby, MatchOver, Mode, Presence, Rendezvous,
    RoomCode, RoomOptions, Seat, Token, Welcome, hash_of,
};

use self::reconnect::Standing;
use crate::{
    ClientEvent, Failure, Moment, Path, Picture, Request, SavedLog,
    event::Events,
    play::{LocalMatch, Probes},
    transport::{Incoming, NetProfile, Outgoing, Uplink},
};

/// How often to ask again for a change of presence, which the room may put off.
const PRESENCE_INTERVAL: Duration = Duration::from_millis(250);

/// Makes a game at tick 0, from its settings and seed.
type Build<G> = Arc<dyn Fn(&<G as Game>::Settings, u64) -> G + Send + Sync>;

/// What a client is doing.
#[derive_where(Clone, Debug, PartialEq)]
pub enum Stage<G: Game> {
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
    Over(MatchOver<G>),
    /// It has given up.
    Failed(Failure),
}

/// One player's or spectator's netcode, in either mode.
///
/// It has no socket and no clock. A transport calls [`deliver`](Client::deliver) with what arrived,
/// then [`update`](Client::update), then [`poll`](Client::poll) until that is empty. `now` is the
/// time since any fixed start.
pub struct Client<G: Game> {
    request: Request<G>,
    uplink: Uplink<G>,
    build: Build<G>,
    pub(crate) probes: Probes<G>,
    latch: InputLatch<G>,
    standing: Standing,
    /// How often it has tried to reconnect.
    attempts: u32,
    room: Option<RoomCode>,
    /// The room's last word on who this client is.
    welcome: Option<Welcome>,
    lobby: Option<Lobby<G>>,
    guests: Guests,
    current: Option<LocalMatch<G>>,
    /// When the wait for play began: at first connecting, or when the room filled.
    waiting_since: Option<Duration>,
    hidden: bool,
    next_presence: Duration,
    events: Events<G>,
}

impl<G: Game> Client<G> {
    /// A client that connects on its first update. `seed` drives the network emulator.
    pub fn new(mut request: Request<G>, seed: u64) -> Client<G> {
        request.join.fingerprint.get_or_insert(G::FINGERPRINT);
        Client {
            uplink: Uplink::new(request.net, seed),
            build: Arc::new(G::new),
            probes: Probes::default(),
            latch: InputLatch::default(),
            standing: Standing::New,
            attempts: 0,
            room: request.room.clone(),
            welcome: None,
            lobby: None,
            guests: Guests::default(),
            current: None,
            waiting_since: None,
            hidden: request.join.away,
            next_presence: Duration::ZERO,
            events: Events::new(request.tick_events),
            request,
        }
    }

    /// Makes each match's game with `build` in place of [`Game::new`], for a state that lives in
    /// something of the caller's, such as an engine's world. It must give the same state as that.
    /// A repair may call it again in the middle of a match.
    pub fn building_with(
        self,
        build: impl Fn(&G::Settings, u64) -> G + Send + Sync + 'static,
    ) -> Self {
        Client { build: Arc::new(build), ..self }
    }

    /// Something has arrived.
    pub fn deliver(&mut self, item: Incoming, now: Duration) {
        self.uplink.deliver(item, now);
    }

    /// Says for each seat whether it has a direct link.
    pub fn set_direct(&mut self, direct: &[bool]) {
        direct.clone_into(&mut self.uplink.direct);
    }

    /// Reads what has arrived, and simulates and sends whatever is due.
    pub fn update(&mut self, now: Duration) {
        self.waiting_since.get_or_insert(now);
        while let Some(item) = self.uplink.receive(now) {
            match item {
                Incoming::Message(bytes) => self.read(&bytes, now),
                Incoming::Closed(cause) => self.socket_closed(cause, now),
                Incoming::Datagram(seat, packet) => {
                    if let Some(current) = &mut self.current {
                        current.packet(seat, &packet, Path::Direct, now);
                    }
                }
            }
        }
        self.stay_connected(now);
        let seat = self.seat();
        if let Some(current) = &mut self.current {
            current.update(seat, &mut self.latch, &mut self.uplink, now);
        }
        self.keep_presence(now);
        self.collect_events();
    }

    /// The next thing for the transport to do.
    pub fn poll(&mut self, now: Duration) -> Option<Outgoing> {
        self.uplink.poll(now)
    }

    /// Whether another update would simulate more right now.
    pub fn has_backlog(&self) -> bool {
        self.current.as_ref().is_some_and(LocalMatch::has_backlog)
    }

    /// Whether it has left or failed, and its last message is out.
    pub fn is_closed(&self) -> bool {
        self.failure().is_some() && self.uplink.is_finished()
    }

    /// The player's input. Its held part lasts until the next call, and its one-shot part is queued
    /// until it is in the log.
    pub fn input(&mut self, input: G::Input) {
        self.latch.put(input);
    }

    /// Asks something of the room.
    pub fn command(&mut self, command: Command<G>) {
        match &command {
            Command::Rename(name) => self.request.join.name = name.clone(),
            // A rematch needs the room, so now its loss matters more than the result.
            Command::Ready(_) | Command::Start if self.failure().is_some() => self.drop_match(),
            _ => {}
        }
        self.uplink.send(command);
    }

    /// While the player is not looking, their seat is absent.
    pub fn set_hidden(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.hidden, hidden) != hidden {
            self.next_presence = Duration::ZERO;
        }
    }

    /// Whether the player is not looking.
    pub fn is_hidden(&self) -> bool {
        self.hidden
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
    pub fn stage(&self) -> Stage<G> {
        match (&self.current, &self.standing) {
            (Some(LocalMatch { result: Some(result), .. }), _) => Stage::Over(result.clone()),
            (_, Standing::Closed(failure)) => Stage::Failed(failure.clone()),
            (Some(current), _) if current.caught_up => Stage::Playing,
            (Some(current), _) => Stage::CatchingUp { progress: current.progress() },
            (None, Standing::Searching | Standing::Meeting { .. }) => Stage::Searching,
            (None, _) if self.lobby.is_some() => Stage::Lobby,
            (None, _) => Stage::Connecting,
        }
    }

    /// Why it has given up on the room, if it has.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.standing {
            Standing::Closed(failure) => Some(failure),
            _ => None,
        }
    }

    /// Whether the room is out of reach for the moment.
    pub fn is_reconnecting(&self) -> bool {
        matches!(self.standing, Standing::Reconnecting { .. })
    }

    /// Whether a room has welcomed this client, and is still in reach.
    pub(crate) fn is_in_room(&self) -> bool {
        matches!(self.standing, Standing::InRoom | Standing::Meeting { until: Some(_), .. })
    }

    /// What it asks of the server.
    pub fn request(&self) -> &Request<G> {
        &self.request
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
    pub fn lobby(&self) -> Option<&Lobby<G>> {
        self.lobby.as_ref()
    }

    /// The room's options, or those that were asked for until it has answered.
    pub fn options(&self) -> &RoomOptions<G> {
        self.lobby.as_ref().map_or(&self.request.join.options, |lobby| &lobby.options)
    }

    /// Whom this player may remove or readmit, besides the other players. Empty unless they are host.
    pub fn guests(&self) -> &Guests {
        &self.guests
    }

    /// How the running or last match was announced.
    pub fn match_start(&self) -> Option<&GameStart<G>> {
        self.current.as_ref().map(|current| &current.start)
    }

    /// Makes another client this member, with their seat and their place as host.
    pub fn token(&self) -> Option<Token> {
        let Some(welcome) = &self.welcome else { return self.request.join.token };
        let unfinished =
            self.current.as_ref().filter(|current| current.result.is_none() || !current.ended);
        let match_id = unfinished.map_or(Token::NO_MATCH, |current| current.start.match_id);
        Some(Token { match_id, ..welcome.token })
    }

    /// Where to find peers, if this player should have direct links.
    pub fn rendezvous(&self) -> Option<&Rendezvous> {
        let rollback = self.lobby.as_ref()?.options.mode == Mode::Rollback;
        let wanted =
            rollback && self.request.webrtc && self.seat().is_some() && self.failure().is_none();
        self.welcome.as_ref().filter(|_| wanted).map(|welcome| &welcome.rendezvous)
    }

    /// What to draw, as of the last update.
    pub fn picture(&self) -> Option<Picture<G>> {
        self.current.as_ref().map(LocalMatch::picture)
    }

    /// The newest simulated tick, predicted or not.
    pub fn newest(&self) -> Option<&Moment<G>> {
        self.current.as_ref().map(|current| &*current.shown.current)
    }

    /// The last confirmed tick.
    pub fn confirmed(&self) -> Option<&Moment<G>> {
        self.current.as_ref().map(|current| &*current.timeline.latest)
    }

    /// The running or last match up to its last confirmed tick, to store or to verify.
    pub fn saved_log(&self) -> Option<SavedLog<G>> {
        let LocalMatch { start, timeline, .. } = self.current.as_ref()?;
        let mut log = timeline.log.clone();
        log.truncate(timeline.tick());
        Some(SavedLog {
            fingerprint: G::FINGERPRINT,
            settings: start.settings.clone(),
            seed: start.seed,
            log,
            hashes: timeline.hashes.clone(),
            score: timeline.latest.score,
        })
    }

    /// Whether this client has played or watched a live tick of the running or last match.
    pub fn is_live(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.counters.first_live_tick.is_some())
    }

    /// Whether the last match has no more ticks to simulate.
    pub fn is_played_out(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.ended)
    }

    /// The next thing that has happened. Call it until it gives none.
    pub fn next_event(&mut self) -> Option<ClientEvent<G>> {
        self.collect_events();
        self.events.pop()
    }

    /// Measures what a step costs, by the real clock, so that the room can fit epochs to it.
    pub(crate) fn time_steps(&mut self) {
        self.probes.cost_us = Some(0.0);
    }

    fn drop_match(&mut self) {
        if let Some(current) = &mut self.current {
            current.end();
        }
        self.collect_events();
        self.current = None;
    }

    fn collect_events(&mut self) {
        while let Some(event) =
            self.current.as_mut().and_then(|current| current.timeline.events.pop())
        {
            self.events.push(event);
        }
    }

    fn is_in_match(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.result.is_none())
    }

    /// Whether this seat had better be absent.
    fn wants_away(&self) -> bool {
        let running = self.current.as_ref().filter(|current| current.result.is_none());
        self.hidden || running.is_some_and(|current| !current.is_fit_to_play())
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

impl<G: Game> From<Request<G>> for Client<G> {
    /// Clients with the same seed and name meet the same emulated network again.
    fn from(request: Request<G>) -> Self {
        let seed = hash_of(&(request.join.seed, &request.join.name));
        Client::new(request, seed.0)
    }
}
