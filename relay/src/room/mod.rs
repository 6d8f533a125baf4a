//! A room: its lobby, when a match starts, and what its caller drives it by. [`admission`] decides
//! who may enter, and [`commands`] carries out what members ask for.

mod admission;
mod commands;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use kickback_protocol::{
    ClientMessage, Codec, Elimination, Game, GameExt, Guest, Guests, Hex64, Lobby, MatchOver,
    MatchmakingRequest, MemberId, Ping, Pong, Refusal, Refused, RoomCode, RoomOptions, Seat,
    Secret, Token,
};
use rand::{Rng, SeedableRng, rngs::StdRng};

use crate::{
    ConnId, Job, Output, RoomConfig, fetch, matches::Match, matchmaker::same_rules, people::People,
    roster::Roster,
};

/// The lobby goes to every member, so changes are gathered for this long.
const LOBBY_INTERVAL: Duration = Duration::from_millis(50);
/// A smaller change of ping is not worth a lobby message...
const PING_STEP_MS: u16 = 3;
/// ...and during a match, none is worth one more often than this.
const PING_INTERVAL: Duration = Duration::from_secs(2);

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

/// The creator's wishes for the first match.
struct FirstMatch {
    seed: Option<u64>,
    /// It starts once this many are seated; with 0, once all are ready.
    players: u8,
}

/// A lobby and the matches played in it. After each call, [`poll`](Room::poll) until it is empty and
/// see to [`take_job`](Room::take_job). Call [`advance`](Room::advance) at the
/// [`deadline`](Room::deadline).
pub struct Room<G: Game> {
    code: RoomCode,
    people: People<G>,
    random: StdRng,
    fingerprint: Option<Hex64>,
    options: RoomOptions<G>,
    first_match: Option<FirstMatch>,
    current: Option<Match<G>>,
    /// Those whom the host has removed, oldest first.
    removed: VecDeque<(Secret, Guest)>,
    lobby_sent: Option<Duration>,
    /// What the host's connection was last told of the guests.
    guests_sent: Option<(ConnId, Guests)>,
    draining: bool,
}

impl<G: Game> Room<G> {
    /// An empty room, whose first member chooses its options. `entropy` must come from the operating
    /// system, or tokens could be guessed.
    pub fn new(code: RoomCode, config: Arc<RoomConfig>, entropy: [u8; 32]) -> Room<G> {
        let (roster, members) = (Roster::new(G::SEATS), Default::default());
        Room {
            code,
            people: People { config, roster, members, match_id: Token::NO_MATCH },
            random: StdRng::from_seed(entropy),
            fingerprint: None,
            options: RoomOptions::default(),
            first_match: None,
            current: None,
            removed: VecDeque::new(),
            lobby_sent: None,
            guests_sent: None,
            draining: false,
        }
    }

    /// A new connection has sent its first message.
    pub fn join(
        &mut self,
        conn: ConnId,
        codec: Codec,
        request: MatchmakingRequest<G>,
        now: Duration,
    ) {
        if let Err(refused) = self.admit(conn, codec, request, now) {
            self.people.members.outputs.push_back(Output::Close(conn, refused));
        }
        self.advance(now);
    }

    /// Whether the token is a member's.
    pub fn knows(&self, token: Token) -> bool {
        self.people.members.with_secret(token.secret).is_some()
    }

    /// A member has sent a message.
    pub fn receive(&mut self, conn: ConnId, message: ClientMessage<G>, now: Duration) {
        if let Err(refused) = self.handle(conn, message, now) {
            self.close(conn, refused, now);
        }
        self.advance(now);
    }

    /// A member's socket has closed.
    pub fn disconnect(&mut self, conn: ConnId, now: Duration) {
        self.unlink(conn, now);
        self.advance(now);
    }

    /// Does whatever is due.
    pub fn advance(&mut self, now: Duration) {
        for seat in G::seats() {
            if self.kept_until(seat).is_some_and(|until| now >= until) {
                self.eliminate(seat, Elimination::TimedOut, now);
            }
        }
        if !self.is_playing() && !self.draining && self.should_start() {
            self.start(now);
        }
        if let Some(current) = running(&mut self.current)
            && let Some(result) = current.advance(&self.code, &mut self.people, now)
        {
            self.finish(result);
        }
        if self.draining && !self.is_playing() {
            let everyone = self.people.members.ids().into_iter();
            everyone.for_each(|id| _ = self.expel(id, Refusal::ShuttingDown));
        }
        if self.lobby_due().is_some_and(|due| now >= due) {
            self.send_lobby(now);
        }
    }

    /// When [`advance`](Room::advance) next has something to do.
    pub fn deadline(&self) -> Option<Duration> {
        let current = self.current.as_ref().filter(|_| self.is_playing());
        let closing = self.draining && !self.is_playing() && !self.is_finished();
        let seats = G::seats().filter_map(|seat| self.kept_until(seat));
        seats
            .chain(current.and_then(|current| current.deadline(&self.people)))
            .chain(closing.then_some(Duration::ZERO))
            .chain(self.lobby_due())
            .min()
    }

    /// The next thing to do.
    pub fn poll(&mut self) -> Option<Output> {
        self.people.members.outputs.pop_front()
    }

    /// Simulation that the referee needs done, which an ordinary match never does. The room goes on
    /// meanwhile, for however long the job takes.
    pub fn take_job(&mut self) -> Option<Job<G>> {
        running(&mut self.current)?.take_job()
    }

    /// Takes a job back, once it has run.
    pub fn return_job(&mut self, job: Job<G>, now: Duration) {
        if let Some(current) =
            running(&mut self.current).filter(|current| current.id == job.match_id)
        {
            current.return_job(job);
        }
        self.advance(now);
    }

    /// Starts no more matches, and closes every connection once none is running.
    pub fn drain(&mut self) {
        self.draining = true;
    }

    /// Whether nobody is here, no seat is kept for anyone, and no result is still to come.
    pub fn is_finished(&self) -> bool {
        self.people.members.iter().next().is_none() && !self.is_playing()
    }

    /// How many are here.
    pub fn census(&self) -> Census {
        Census {
            players: self.people.roster.connected().count(),
            spectators: self.people.members.spectators().count(),
            playing: self.is_playing(),
        }
    }

    /// The log of the running or last match.
    pub fn log(&self) -> Option<&kickback_protocol::Log<G>> {
        self.current.as_ref().map(|current| &current.ledger.log)
    }

    fn is_playing(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.result.is_none())
    }

    /// Strangers have no power over each other, so a quick match has no host.
    fn host(&self) -> Option<Seat> {
        self.people.roster.senior().filter(|_| !self.code.is_quick())
    }

    /// Whether this room's clients play by this server's rules.
    fn has_rules(&self) -> bool {
        same_rules(self.fingerprint, Some(G::FINGERPRINT))
    }

    fn kept_until(&self, seat: Seat) -> Option<Duration> {
        Some(self.people.roster.get(seat)?.gone? + self.people.config.seat_kept)
    }

    fn handle(
        &mut self,
        conn: ConnId,
        message: ClientMessage<G>,
        now: Duration,
    ) -> Result<(), Refused> {
        let Some(member) = self.people.members.on_conn(conn) else { return Ok(()) };
        let (id, seat) = (member.id, member.seat);
        if let Some(occupant) = seat.and_then(|seat| self.people.roster.get_mut(seat)) {
            occupant.heard = now;
        }
        match (message, seat, &mut self.current) {
            (ClientMessage::MatchmakingRequest(_), ..) => {
                return Err(Refused::because(Refusal::Violation, "a second MatchmakingRequest"));
            }
            (ClientMessage::Ping(ping), ..) => self.ping(id, seat, ping, now),
            (ClientMessage::FetchLog(request), _, Some(current)) => {
                fetch::serve(&current.ledger.log, id, request.from, &mut self.people.members, now)?;
            }
            (ClientMessage::Command(command), ..) => self.command(id, seat, command, now),
            (message, Some(seat), Some(current @ Match { result: None, .. })) => {
                current.receive(seat, message, &mut self.people, now)?;
            }
            // Sent before the match ended or the seat was lost, so no fault of the sender's.
            _ => {}
        }
        Ok(())
    }

    fn ping(&mut self, id: MemberId, seat: Option<Seat>, ping: Ping, now: Duration) {
        let sent = ping.sent;
        let pong = self
            .current
            .as_ref()
            .map_or(Pong { sent, ..Pong::default() }, |current| current.pong(sent));
        self.people.members.send(id, pong);
        let due =
            !self.is_playing() || self.lobby_sent.is_none_or(|sent| now >= sent + PING_INTERVAL);
        if let Some(occupant) = seat.and_then(|seat| self.people.roster.get_mut(seat)) {
            let shown = occupant.shown_ping_ms;
            let moved = shown.abs_diff(ping.rtt_ms) >= PING_STEP_MS;
            occupant.ping = ping;
            self.people.roster.changed |= moved && (shown == 0 || due);
        }
    }

    fn eliminate(&mut self, seat: Seat, reason: Elimination, now: Duration) {
        match running(&mut self.current) {
            Some(current) => current.eliminate(seat, reason, &mut self.people, now),
            None => self.people.unseat(seat, reason),
        }
    }

    /// Players whose sockets are closed are not waited for. Their seats are absent until they are back.
    fn should_start(&self) -> bool {
        let connected = self.people.roster.connected().count();
        let filled = (self.first_match.as_ref())
            .is_some_and(|first| first.players > 0 && connected >= first.players.into());
        let has_opponent = connected > 1 || (connected == 1 && self.options.bots > 0);
        filled || (has_opponent && self.people.roster.connected().all(|occupant| occupant.ready))
    }

    fn start(&mut self, now: Duration) {
        for seat in G::seats() {
            self.people.roster.update(seat, |occupant| {
                (occupant.ready, occupant.entered, occupant.heard) = (false, true, now);
            });
        }
        // Seeds stay small enough for JavaScript's numbers.
        let wished = self.first_match.take().and_then(|first| first.seed);
        let seed = wished.unwrap_or_else(|| self.random.next_u32().into());
        self.people.match_id = Hex64(self.random.next_u64());
        let (options, previous) = (self.options.clone(), self.current.take());
        let current =
            Match::new(options, seed, self.has_rules(), previous.as_ref(), &self.people, now);
        let (RoomOptions { mode, settings, .. }, players) =
            (&self.options, self.people.roster.len());
        tracing::info!(id = %current.id, %mode, ?settings, players, "match starts");
        self.send_lobby(now);
        for id in self.people.members.ids() {
            current.announce(id, false, &mut self.people);
        }
        self.current = Some(current);
    }

    fn finish(&mut self, result: MatchOver<G>) {
        let Some(current) = &mut self.current else { return };
        let (id, score, verified) = (current.id, result.score, result.verified);
        match &result.void {
            None => tracing::info!(%id, ?score, verified, "match over"),
            Some(why) => tracing::info!(%id, why, "match void"),
        }
        self.people.match_id = Token::NO_MATCH;
        self.people.members.broadcast(result.clone());
        for id in self.people.members.ids() {
            if let Some(member) = self.people.members.get(id) {
                member.out_of_sync = false;
            }
        }
        current.finish(result);
    }

    fn lobby_due(&self) -> Option<Duration> {
        let next = self.lobby_sent.map_or(Duration::ZERO, |sent| sent + LOBBY_INTERVAL);
        self.people.roster.changed.then_some(next)
    }

    fn send_lobby(&mut self, now: Duration) {
        (self.people.roster.changed, self.lobby_sent) = (false, Some(now));
        let (host, players) = (self.host(), self.people.show_players());
        let members = &mut self.people.members;
        let spectators = members.spectators().count() as u32;
        members.broadcast(Lobby { options: self.options.clone(), host, players, spectators });

        // The list of spectators may be long, so only the host gets it, and only when it is news.
        let Some((seat, conn)) =
            host.and_then(|seat| Some((seat, members.link_in_seat(seat)?.conn)))
        else {
            return;
        };
        let guests = Guests {
            watching: members.spectators().map(|member| member.as_guest()).collect(),
            removed: self.removed.iter().map(|(_, guest)| guest.clone()).collect(),
        };
        let known = self.guests_sent.take().filter(|sent| sent.0 == conn).map(|sent| sent.1);
        if guests != known.unwrap_or_default() {
            members.send_to_seat(seat, guests.clone());
        }
        self.guests_sent = Some((conn, guests));
    }
}

fn running<G: Game>(current: &mut Option<Match<G>>) -> Option<&mut Match<G>> {
    current.as_mut().filter(|current| current.result.is_none())
}
