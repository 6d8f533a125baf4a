//! A player's whole visit: finding a room, staying connected to it, and the matches played there.

use std::{sync::Arc, time::Duration};

use kickback_protocol::{
    Codec, Command, Elimination, GameStart, Input, InputLatch, Lobby, MAX_SEATS, MatchOver,
    MatchmakingRequest, Message, Ping, Presence, Refusal, Refused, Remedy, Rendezvous, RoomCode,
    Seat, ServerMessage, TICKS_PER_SECOND, Token,
};
use kickback_sim::{FINGERPRINT, Status, View};

use crate::{
    Incoming, NetProfile, Notice, Outgoing, Path, PeerStats, Record, Report, Request, Stats,
    game::Game, notice, stepper::Stepper, uplink::Uplink,
};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long to try reconnecting before asking the player.
const RETRY_LIMIT: Duration = Duration::from_secs(15);
/// Without a room nobody can cut an epoch, so a peer that is silent this long ends the match.
const ORPHAN_LIMIT: Duration = Duration::from_secs(5);
/// A quick-match partner who has not come by then has cancelled, so the search starts again.
const PARTNER_WAIT: Duration = Duration::from_secs(8);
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
    /// The match has ended. This lasts until the next one starts.
    Over(MatchOver),
    /// It has given up, for the reason in this sentence.
    Failed(String),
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
    room: Option<RoomCode>,
    seat: Option<Seat>,
    /// Some once a room has welcomed this client.
    rendezvous: Option<Rendezvous>,
    lobby: Option<Lobby>,
    game: Option<Game>,
    /// When the wait for play began: at first connecting, or when the room filled.
    waiting_since: Option<Duration>,
    matched: Duration,
    lost_since: Option<Duration>,
    /// When to open a socket; none while one is open, or when there is no point.
    connect_at: Option<Duration>,
    failure: Option<String>,
    answered: bool,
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
            room: request.room.clone(),
            seat: None,
            rendezvous: None,
            lobby: None,
            game: None,
            waiting_since: None,
            matched: Duration::ZERO,
            lost_since: None,
            connect_at: Some(Duration::ZERO),
            failure: None,
            answered: false,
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
                Incoming::Closed(cause) => self.lose(cause, now),
                Incoming::Datagram(seat, packet) => {
                    self.game
                        .iter_mut()
                        .for_each(|game| game.packet(seat, &packet, Path::Direct, now));
                }
            }
        }
        self.stay_connected(now);
        if let Some(game) = &mut self.game {
            game.update(self.seat, &mut self.latch, &mut self.uplink, now);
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
        self.failure.is_some() && self.uplink.is_finished()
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
            Command::Ready(_) | Command::Start if self.failure.is_some() => self.drop_game(),
            _ => {}
        }
        self.uplink.send(command);
    }

    /// While the player is not looking, a bot plays their seat.
    pub fn set_hidden(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.hidden, hidden) != hidden {
            self.next_presence = Duration::ZERO;
            self.game.iter_mut().for_each(|game| game.presenter.drop_effects());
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
        self.fail("You left the room.".into());
    }

    /// What the client is doing.
    pub fn stage(&self) -> Stage {
        match (&self.game, &self.failure) {
            (Some(Game { result: Some(result), .. }), _) => Stage::Over(result.clone()),
            (_, Some(failure)) => Stage::Failed(failure.clone()),
            (Some(game), _) if game.is_caught_up() => Stage::Playing,
            (Some(game), _) => Stage::CatchingUp { progress: game.progress() },
            _ if self.request.room.is_none() && self.answered => Stage::Searching,
            _ if self.lobby.is_some() => Stage::Lobby,
            _ => Stage::Connecting,
        }
    }

    /// Whether the room is out of reach for the moment.
    pub fn is_reconnecting(&self) -> bool {
        self.lost_since.is_some()
            && self.failure.is_none()
            && (self.uplink.is_open() || self.connect_at.is_some())
    }

    /// Whether a room has welcomed this client, and is still in reach.
    pub(crate) fn is_in_room(&self) -> bool {
        self.rendezvous.is_some() && self.lost_since.is_none()
    }

    /// The room's code, once it is known.
    pub fn code(&self) -> Option<&RoomCode> {
        self.room.as_ref()
    }

    /// This player's seat; none for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Who is in the room.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// The running or last match.
    pub fn game(&self) -> Option<&GameStart> {
        self.game.as_ref().map(|game| &game.start)
    }

    /// The secret that gets this seat back.
    pub fn token(&self) -> Option<Token> {
        self.game().map_or(self.request.join.token, |start| start.token)
    }

    /// Where to find peers, if this player should have direct links.
    pub fn rendezvous(&self) -> Option<&Rendezvous> {
        let rollback = self.lobby.as_ref()?.options.mode == kickback_protocol::Mode::Rollback;
        let wanted =
            rollback && self.request.webrtc && self.seat.is_some() && self.failure.is_none();
        self.rendezvous.as_ref().filter(|_| wanted)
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

    /// How the running or last match went.
    pub fn report(&self) -> Report {
        let Uplink { datagrams_sent, bytes_sent, bytes_received, .. } = self.uplink;
        let mode =
            self.lobby.as_ref().map_or(self.request.join.options, |lobby| lobby.options).mode;
        let report = Report {
            mode,
            seat: self.seat,
            datagrams_sent,
            bytes_sent,
            bytes_received,
            ..Report::default()
        };
        let Some(Game { start, timeline, tally, links, .. }) = &self.game else { return report };
        let joined = tally
            .first_live_tick
            .zip(self.waiting_since)
            .map(|(live, since)| live.saturating_sub(since));
        Report {
            mode: start.mode,
            tick: timeline.tick(),
            hashes: timeline
                .hashes()
                .filter(|(tick, _)| tick.0.is_multiple_of(TICKS_PER_SECOND))
                .collect(),
            score: timeline.latest.status.score,
            rollbacks: tally.rollbacks,
            max_rollback: tally.max_rollback,
            stalls: tally.stalls.count,
            longest_stall_ms: tally.stalls.longest.as_millis() as u32,
            desyncs: tally.desyncs,
            restarts: tally.restarts,
            join_ms: joined.map(|joined| joined.as_millis() as u32),
            links: Seat::ALL.into_iter().filter_map(|seat| links.path(seat)).collect(),
            packets_dropped: links.dropped,
            ..report
        }
    }

    /// How the network is doing.
    pub fn stats(&self) -> Stats {
        let Uplink { bytes_sent, bytes_received, .. } = self.uplink;
        let rtt_ms = self.uplink.rtt().as_secs_f32() * 1000.0;
        let stats = Stats { rtt_ms, bytes_sent, bytes_received, ..Stats::default() };
        let Some(game @ Game { timeline, tally, .. }) = &self.game else { return stats };
        let peer = |(seat, rtt_ms)| PeerStats {
            seat,
            path: game.links.path(seat).unwrap_or(Path::Relayed),
            rtt_ms,
        };
        Stats {
            mode: game.start.mode,
            tick: timeline.tick(),
            hash: timeline.hashes().next_back(),
            agreed: timeline.hash_at(tally.agreed).map(|hash| (tally.agreed, hash)),
            depth: game.depth(),
            rollbacks: tally.rollbacks,
            stalls: tally.stalls.count,
            step_us: timeline.stepper.cost_us.unwrap_or(0.0),
            peers: game
                .session()
                .iter()
                .flat_map(|session| session.round_trips())
                .map(peer)
                .collect(),
            ..stats
        }
    }

    /// Measures what a step costs, by the real clock, so that the room can fit epochs to it.
    pub(crate) fn time_steps(&mut self) {
        self.stepper.cost_us = Some(0.0);
    }

    fn read(&mut self, bytes: &[u8], now: Duration) {
        self.answered = true;
        match ServerMessage::decode(bytes, Codec::Compact) {
            Ok(message) => self.handle(message, now),
            Err(error) => self.fail(format!(
                "The server speaks another protocol ({error}). Reload the page or update."
            )),
        }
    }

    fn handle(&mut self, message: ServerMessage, now: Duration) {
        match message {
            ServerMessage::MatchFound(found) => {
                (self.room, self.matched) = (Some(found.code), now);
                self.connect();
            }
            ServerMessage::Refused(refused) => self.refused(refused, now),
            ServerMessage::Welcome(welcome) => {
                (self.seat, self.rendezvous) = (welcome.player_id, Some(welcome.rendezvous));
                self.notices.extend(self.lost_since.take().map(|_| Notice::Reconnected));
            }
            ServerMessage::Lobby(lobby) => {
                if let Some(before) = self.lobby.as_ref().filter(|_| self.is_in_match()) {
                    self.notices.extend(notice::changes(before, &lobby, self.seat));
                }
                self.lobby = Some(lobby);
            }
            ServerMessage::PlayerEliminated(gone) if Some(gone.player_id) == self.seat => {
                self.notices
                    .extend((gone.reason == Elimination::OutOfSync).then_some(Notice::Unseated));
                self.request.join.spectate = true;
            }
            ServerMessage::PlayerEliminated(gone) => {
                let player = self.lobby.as_ref().and_then(|lobby| lobby.player(gone.player_id));
                self.notices.extend(
                    player.map(|player| Notice::Eliminated(player.name.clone(), gone.reason)),
                );
            }
            ServerMessage::GameStart(start) => self.start(start, now),
            message => {
                match &message {
                    ServerMessage::Pong(pong) => self.uplink.pong(pong.sent, now),
                    ServerMessage::Desync(desync) if desync.remedy == Remedy::Restart => {
                        self.notices.push(Notice::Restarting)
                    }
                    ServerMessage::Desync(_) => self.notices.push(Notice::Repairing),
                    _ => {}
                }
                let Some(game) = &mut self.game else { return };
                if !game.receive(message, &mut self.latch, &mut self.uplink, now) {
                    self.fail("The server sent a match log that makes no sense.".into());
                }
            }
        }
    }

    fn start(&mut self, start: GameStart, now: Duration) {
        if let Some(game) = self.game.as_mut().filter(|game| game.start.match_id == start.match_id)
        {
            return game.rejoin(start, &mut self.uplink, now);
        }
        if start.log_end.is_none() {
            self.waiting_since = Some(now);
        }
        self.stepper.cost_us =
            self.game.as_ref().map_or(self.stepper, |game| game.timeline.stepper).cost_us;
        self.drop_game();
        self.latch.drop_presses();
        self.game =
            Some(Game::new(start, self.stepper, self.request.record, &mut self.uplink, now));
    }

    fn drop_game(&mut self) {
        self.game.iter_mut().for_each(Game::end);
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

    fn epoch(&self) -> Option<u32> {
        self.game.as_ref()?.session().map(|session| session.epoch)
    }

    fn connect(&mut self) {
        self.connect_at = None;
        self.uplink.connect(self.room.clone());
        let join = &self.request.join;
        let quick = self.request.room.is_none();
        self.uplink.send(MatchmakingRequest {
            // A match cannot be brought back by making its room anew.
            create: !self.is_in_match() && (join.create || quick || self.rendezvous.is_some()),
            players: if quick { 2 } else { join.players },
            away: self.hidden,
            token: self.token(),
            epoch: self.epoch(),
            ..join.clone()
        });
    }

    fn refused(&mut self, refused: Refused, now: Duration) {
        match refused.reason {
            Refusal::TooSlow
            | Refusal::Timeout
            | Refusal::TooManyConnections
            | Refusal::TooManyGuesses
            | Refusal::ServerFull => self.lose(refused.message, now),
            Refusal::NoSuchRoom | Refusal::ShuttingDown | Refusal::RoomFailed
                if self.epoch().is_some() =>
            {
                self.lose(refused.message, now);
                self.connect_at = None;
                self.notices.push(Notice::Orphaned);
            }
            Refusal::NoSuchRoom if self.is_in_match() => {
                self.fail("The server no longer has this match.".into())
            }
            Refusal::Removed | Refusal::Replaced if !self.is_in_match() => {
                self.drop_game();
                self.fail(refused.message);
            }
            _ => self.fail(refused.message),
        }
    }

    fn lose(&mut self, cause: String, now: Duration) {
        if self.rendezvous.is_none() {
            return self.fail(cause);
        }
        self.uplink.close();
        self.game.iter_mut().for_each(Game::disconnect);
        self.connect_at = Some(if self.lost_since.is_some() { now + RETRY_INTERVAL } else { now });
        if self.lost_since.is_none() {
            self.lost_since = Some(now);
            self.notices.push(Notice::ServerLost);
        }
    }

    fn fail(&mut self, message: String) {
        self.failure.get_or_insert(message);
        self.connect_at = None;
        self.uplink.close();
        self.game.iter_mut().for_each(Game::end);
    }

    fn stay_connected(&mut self, now: Duration) {
        if self.failure.is_some() {
            return;
        }
        if let Some(since) = self.lost_since {
            self.play_without_room(now - since, now);
        }
        let stood_up = self.request.room.is_none() && self.room.is_some() && self.game.is_none();
        if stood_up && now > self.matched + PARTNER_WAIT {
            (self.room, self.rendezvous, self.lobby, self.lost_since) = (None, None, None, None);
            self.connect();
        } else if self.connect_at.is_some_and(|at| now >= at) {
            self.connect();
        }
        let describe = || {
            let Some(game) = &self.game else { return Ping::default() };
            let rtts = game.session().into_iter().flat_map(|session| session.round_trips());
            let peer_rtt_ms = rtts.map(|(_, rtt)| rtt as u16).max().unwrap_or(0);
            Ping {
                peer_rtt_ms,
                step_us: game.timeline.stepper.cost_us.unwrap_or(0.0) as u16,
                ..Ping::default()
            }
        };
        self.uplink.ping(describe, now);
    }

    /// A directly linked rollback match outlives its server; anything else waits only so long.
    fn play_without_room(&mut self, lost_for: Duration, now: Duration) {
        let limit = if self.is_reconnecting() { RETRY_LIMIT } else { ORPHAN_LIMIT };
        let Some(game) = self.game.as_mut().filter(|game| game.session().is_some()) else {
            if lost_for > RETRY_LIMIT {
                self.fail("Lost the connection to the server.".into());
            }
            return;
        };
        let waited = game.tally.stalls.waited(now);
        game.finish_alone(now);
        if game.result.is_some() {
            self.fail("Lost the connection to the server.".into());
        } else if waited.min(lost_for) > limit {
            self.fail("Lost the server, and then the link to another player.".into());
        }
    }

    fn keep_presence(&mut self, now: Duration) {
        let Some(me) = self.seat.and_then(|seat| self.lobby.as_ref()?.player(seat)) else { return };
        let behind =
            self.is_in_match() && self.game.as_ref().is_some_and(|game| !game.is_caught_up());
        let away = self.hidden || behind;
        if away != (me.presence != Presence::Here) && now >= self.next_presence {
            self.next_presence = now + PRESENCE_INTERVAL;
            self.uplink.send(Command::Away(away));
        }
    }
}
