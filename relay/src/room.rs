//! A room: who may enter, what members may ask for, and when a match starts.

use std::{sync::Arc, time::Duration};

use kickback_protocol::{
    ClientMessage, Codec, Command, Elimination, Hex64, MAX_SEATS, MatchmakingRequest, Ping, Pong,
    Refusal, Refused, RoomCode, RoomOptions, Seat, Token,
};
use rand::{RngCore, SeedableRng, rngs::StdRng};

use crate::{
    ConnId, Output, RoomConfig, game::Game, matchmaker::same_rules, roster::Occupant, table::Table,
};

/// The lobby goes to every member, so changes are gathered for this long.
const LOBBY_INTERVAL: Duration = Duration::from_millis(50);
/// A smaller change of ping is not worth a lobby message.
const PING_STEP_MS: u16 = 3;

/// How many are in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// Connected members with a seat.
    pub players: usize,
    /// Members without one.
    pub spectators: usize,
    /// Whether a match is running.
    pub playing: bool,
}

/// A lobby and the matches played in it. After each call, [`poll`](Room::poll) until it is empty,
/// and call [`advance`](Room::advance) at the [`deadline`](Room::deadline).
pub struct Room {
    code: RoomCode,
    table: Table,
    random: StdRng,
    fingerprint: Option<Hex64>,
    options: RoomOptions,
    /// The creator's wishes for the first match: its seed, and how many players start it.
    first_match: Option<(Option<u64>, u8)>,
    game: Option<Game>,
    next_lobby: Duration,
    draining: bool,
}

impl Room {
    /// An empty room, whose first member chooses its options. `entropy` must come from the operating
    /// system, or seat tokens could be guessed.
    pub fn new(code: RoomCode, config: Arc<RoomConfig>, entropy: [u8; 32]) -> Room {
        Room {
            code,
            table: Table { config, roster: Default::default(), members: Default::default() },
            random: StdRng::from_seed(entropy),
            fingerprint: None,
            options: RoomOptions::default(),
            first_match: None,
            game: None,
            next_lobby: Duration::ZERO,
            draining: false,
        }
    }

    /// A new connection has sent its first message.
    pub fn join(&mut self, conn: ConnId, codec: Codec, request: MatchmakingRequest, now: Duration) {
        if let Err(refusal) = self.admit(conn, codec, request, now) {
            self.table.members.outputs.push_back(Output::Close(conn, refusal.into()));
        }
        self.advance(now);
    }

    /// A member has sent a message.
    pub fn receive(&mut self, conn: ConnId, message: ClientMessage, now: Duration) {
        if let Err(refused) = self.handle(conn, message, now) {
            self.close(conn, refused, now);
        }
        self.advance(now);
    }

    /// A member's socket has closed.
    pub fn disconnect(&mut self, conn: ConnId, now: Duration) {
        self.forget(conn, now);
        self.advance(now);
    }

    /// Does whatever is due.
    pub fn advance(&mut self, now: Duration) {
        if !self.is_playing() && !self.draining && self.should_start() {
            self.start(now);
        }
        if let Some(game) = running(&mut self.game)
            && let Some(result) = game.advance(&self.code, &mut self.table, now)
        {
            tracing::info!(id = %game.id, score = ?result.score, void = result.void, "match over");
            self.table.members.broadcast(result.clone());
            game.result = Some(result);
            let gone = self.table.roster.iter().filter(|(_, occupant)| occupant.gone.is_some());
            for seat in gone.map(|(seat, _)| seat).collect::<Vec<_>>() {
                self.table.roster.replace(seat, None);
            }
        }
        if self.draining && !self.is_playing() {
            for conn in self.table.members.conns() {
                self.close(conn, Refusal::ShuttingDown.into(), now);
            }
        }
        if self.table.roster.changed && now >= self.next_lobby {
            self.next_lobby = now + LOBBY_INTERVAL;
            self.table.send_lobby(self.options);
        }
    }

    /// When [`advance`](Room::advance) next has something to do.
    pub fn deadline(&self) -> Option<Duration> {
        let game = self
            .game
            .as_ref()
            .filter(|_| self.is_playing())
            .and_then(|game| game.deadline(&self.table));
        let closing = (self.draining && !self.is_playing() && self.table.members.len() > 0)
            .then_some(Duration::ZERO);
        game.into_iter()
            .chain(closing)
            .chain(self.table.roster.changed.then_some(self.next_lobby))
            .min()
    }

    /// The next thing to do.
    pub fn poll(&mut self) -> Option<Output> {
        self.table.members.outputs.pop_front()
    }

    /// Starts no more matches, and closes every connection once none is running.
    pub fn drain(&mut self) {
        self.draining = true;
    }

    /// Whether nobody is here, and no seat is kept for anyone.
    pub fn is_finished(&self) -> bool {
        self.table.members.len() == 0 && self.table.roster.len() == 0
    }

    /// How many are here.
    pub fn census(&self) -> Census {
        let spectators = self.table.members.spectators();
        Census {
            players: self.table.members.len() - spectators,
            spectators,
            playing: self.is_playing(),
        }
    }

    /// The log of the running or last match.
    pub fn log(&self) -> Option<&kickback_protocol::Log> {
        self.game.as_ref().map(|game| &game.ledger.log)
    }

    fn is_playing(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.result.is_none())
    }

    fn admit(
        &mut self,
        conn: ConnId,
        codec: Codec,
        request: MatchmakingRequest,
        now: Duration,
    ) -> Result<(), Refusal> {
        if !same_rules(self.fingerprint, request.fingerprint) {
            return Err(Refusal::WrongVersion);
        }
        // A server that restarted may have a room of that name again, but not the match.
        let known = |token: Token| self.game.as_ref().is_some_and(|game| game.id == token.match_id);
        if !request.create && !self.is_playing() && request.token.is_some_and(|token| !known(token))
        {
            return Err(Refusal::NoSuchRoom);
        }
        if self.game.is_none() && self.first_match.is_none() {
            self.options = request.options.clamped();
            self.first_match = Some((request.seed, request.players.min(MAX_SEATS as u8)));
        }
        let mut resume = None;
        let seat = if let Some(seat) = request.token.and_then(|token| self.seat_of(token)) {
            if let Some(old) = self.table.members.in_seat(seat).map(|member| member.conn) {
                self.close(old, Refusal::Replaced.into(), now);
            }
            resume =
                running(&mut self.game).and_then(|game| game.reconnect(seat, request.epoch, now));
            self.table.roster.update(seat, |occupant| {
                (occupant.gone, occupant.heard, occupant.away) = (None, now, resume.is_none());
            });
            Some(seat)
        } else if !request.spectate {
            Some(self.seat_newcomer(&request, now)?)
        } else if self.table.members.spectators() < self.table.config.max_spectators {
            None
        } else {
            return Err(Refusal::TooManySpectators);
        };

        self.fingerprint = self.fingerprint.or(request.fingerprint);
        self.table.members.add(conn, codec, seat);
        self.table.welcome(conn, seat);
        match (&self.game, resume) {
            (_, Some(resume)) => self.table.members.send(conn, resume),
            (Some(game @ Game { result: None, .. }), _) => {
                game.announce(conn, true, &mut self.table)
            }
            // The match may have ended while their socket was broken. A spectator has no token to
            // say so, but does not ask to create the room either.
            (Some(Game { id, result: Some(result), .. }), _)
                if request
                    .token
                    .map_or(request.spectate && !request.create, |token| token.match_id == *id) =>
            {
                self.table.members.send(conn, result.clone());
            }
            _ => {}
        }
        Ok(())
    }

    fn seat_of(&self, token: Token) -> Option<Seat> {
        self.game.as_ref().filter(|game| game.id == token.match_id && game.result.is_none())?;
        self.table
            .roster
            .iter()
            .find(|(_, occupant)| occupant.secret == token.secret)
            .map(|(seat, _)| seat)
    }

    /// Joins the smaller team, in a bot's seat if it has one.
    fn seat_newcomer(
        &mut self,
        request: &MatchmakingRequest,
        now: Duration,
    ) -> Result<Seat, Refusal> {
        let game = running(&mut self.game);
        let roster = &mut self.table.roster;
        let has_bot = |seat| game.as_ref().is_some_and(|game| game.ledger.is_filled(seat));
        let seat =
            roster.free_seats().min_by_key(|&seat| (roster.team_size(seat.team()), !has_bot(seat)));
        let seat = seat.ok_or(Refusal::RoomFull)?;
        let away = request.away || game.is_some();
        let mut occupant =
            Occupant::new(request.name.clone(), request.fingerprint.is_some(), away, now);
        occupant.secret = secret(&mut self.random);
        roster.replace(seat, Some(occupant));
        Ok(seat)
    }

    fn handle(
        &mut self,
        conn: ConnId,
        message: ClientMessage,
        now: Duration,
    ) -> Result<(), Refused> {
        let Some(seat) = self.table.members.get(conn).map(|member| member.seat) else {
            return Ok(());
        };
        if let Some(occupant) = seat.and_then(|seat| self.table.roster.get_mut(seat)) {
            occupant.heard = now;
        }
        match (message, seat, &mut self.game) {
            (ClientMessage::MatchmakingRequest(_), ..) => {
                return Err(Refused::because(Refusal::Violation, "a second MatchmakingRequest"));
            }
            (ClientMessage::Ping(ping), ..) => self.ping(conn, seat, ping),
            (ClientMessage::FetchLog(fetch), _, Some(game)) => {
                game.fetch(conn, fetch.from, &mut self.table, now)?
            }
            (ClientMessage::Command(command), Some(seat), _) => {
                self.command(conn, seat, command, now)
            }
            (message, Some(seat), Some(game @ Game { result: None, .. })) => {
                game.receive(seat, message, &mut self.table, now)?;
            }
            // Sent before the match ended or the seat was lost, so no fault of the sender's.
            _ => {}
        }
        Ok(())
    }

    fn ping(&mut self, conn: ConnId, seat: Option<Seat>, ping: Ping) {
        let sent = ping.sent;
        let pong =
            self.game.as_ref().map_or(Pong { sent, ..Pong::default() }, |game| game.pong(sent));
        self.table.members.send(conn, pong);
        let playing = self.is_playing();
        if let Some(occupant) = seat.and_then(|seat| self.table.roster.get_mut(seat)) {
            let before = std::mem::replace(&mut occupant.ping, ping).rtt_ms;
            let moved = before.abs_diff(occupant.ping.rtt_ms) >= PING_STEP_MS;
            self.table.roster.changed |= moved && (before == 0 || !playing);
        }
    }

    fn command(&mut self, conn: ConnId, seat: Seat, command: Command, now: Duration) {
        let playing = self.is_playing();
        let roster = &mut self.table.roster;
        let host = roster.host() == Some(seat);
        match command {
            Command::Ready(ready) if !playing => {
                roster.update(seat, |occupant| occupant.ready = ready)
            }
            Command::Rename(name) => roster.update(seat, |occupant| occupant.name = name),
            Command::Peer(id) if roster.iter().all(|(_, other)| other.peer != Some(id)) => {
                roster.update(seat, |occupant| occupant.peer = Some(id));
            }
            Command::Away(away) => roster.set_away(seat, away, playing, now),
            Command::Team(team) if !playing && team != seat.team() => {
                let Some(free) = roster.free_seats().find(|free| free.team() == team) else {
                    return;
                };
                let occupant = roster.replace(seat, None);
                roster.replace(free, occupant);
                self.table.welcome(conn, Some(free));
            }
            Command::Leave => {
                self.eliminate(seat, Elimination::Left);
                if self.table.members.spectators() > self.table.config.max_spectators {
                    self.close(conn, Refusal::TooManySpectators.into(), now);
                }
            }
            Command::Configure(options) if host && !playing => {
                (self.options, roster.changed) = (options.clamped(), true);
            }
            Command::Start if host && !playing && !self.draining => self.start(now),
            Command::Remove(other) if host && other != seat && roster.get(other).is_some() => {
                let removed = self.table.members.in_seat(other).map(|member| member.conn);
                self.eliminate(other, Elimination::Removed);
                removed.into_iter().for_each(|conn| self.close(conn, Refusal::Removed.into(), now));
            }
            // The host or the phase may have changed while it was on its way.
            _ => {}
        }
    }

    fn eliminate(&mut self, seat: Seat, reason: Elimination) {
        match running(&mut self.game) {
            Some(game) => game.eliminate(seat, reason, &mut self.table),
            None => self.table.unseat(seat, reason),
        }
    }

    fn close(&mut self, conn: ConnId, refused: Refused, now: Duration) {
        self.forget(conn, now);
        self.table.members.outputs.push_back(Output::Close(conn, refused));
    }

    fn forget(&mut self, conn: ConnId, now: Duration) {
        let Some(member) = self.table.members.remove(conn) else { return };
        match member.seat {
            Some(seat) if self.is_playing() => {
                self.table.roster.update(seat, |occupant| occupant.gone = Some(now))
            }
            Some(seat) => drop(self.table.roster.replace(seat, None)),
            None => self.table.roster.changed = true,
        }
    }

    fn should_start(&self) -> bool {
        let roster = &self.table.roster;
        let filled = self
            .first_match
            .is_some_and(|(_, players)| players > 0 && roster.len() >= players.into());
        let has_opponent = roster.len() > 1 || (roster.len() == 1 && self.options.bots > 0);
        filled || (has_opponent && roster.iter().all(|(_, occupant)| occupant.ready))
    }

    fn start(&mut self, now: Duration) {
        for seat in Seat::ALL {
            self.table.roster.update(seat, |occupant| {
                (occupant.ready, occupant.entered, occupant.heard) = (false, true, now);
                occupant.secret = secret(&mut self.random);
            });
        }
        // Seeds stay small enough for JavaScript's numbers.
        let seed = self
            .first_match
            .take()
            .and_then(|(seed, _)| seed)
            .unwrap_or_else(|| self.random.next_u32().into());
        let id = Hex64(self.random.next_u64());
        let game = Game::new(id, seed, self.options, self.game.take(), &self.table, now);
        let RoomOptions { mode, arena, .. } = self.options;
        tracing::info!(id = %game.id, %mode, %arena, players = self.table.roster.len(), "match starts");
        self.table.send_lobby(self.options);
        for conn in self.table.members.conns() {
            game.announce(conn, false, &mut self.table);
        }
        self.game = Some(game);
    }
}

fn running(game: &mut Option<Game>) -> Option<&mut Game> {
    game.as_mut().filter(|game| game.result.is_none())
}

fn secret(random: &mut StdRng) -> [Hex64; 2] {
    [Hex64(random.next_u64()), Hex64(random.next_u64())]
}
