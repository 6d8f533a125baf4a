//! Who may enter a room, how a member gets back in, and what becomes of them when they go.

use std::time::Duration;

use kickback_protocol::{
    Codec, Hex64, MatchmakingRequest, MemberId, Reconnect, Refusal, Refused, RoomOptions, Seat,
    Token,
};
use rand::Rng;

use super::{FirstMatch, Room, running};
use crate::{
    ConnId, Output,
    matchmaker::same_rules,
    members::{Link, Member},
    roster::Occupant,
};

impl Room {
    pub(super) fn admit(
        &mut self,
        conn: ConnId,
        codec: Codec,
        request: MatchmakingRequest,
        now: Duration,
    ) -> Result<(), Refusal> {
        if !same_rules(self.fingerprint, request.fingerprint) {
            return Err(Refusal::WrongVersion);
        }
        let (secret, awaited) = request.token.map(|token| (token.secret, token.match_id)).unzip();
        if self.removed.iter().any(|removed| Some(removed.0) == secret) {
            return Err(Refusal::Removed);
        }
        // A server that restarted may have a room of that name again, but not the match.
        let awaited = awaited.filter(|&id| id != Token::NO_MATCH);
        let last_match = self.game.as_ref().map(|game| game.id);
        if !request.create && !self.is_playing() && awaited.is_some() && awaited != last_match {
            return Err(Refusal::NoSuchRoom);
        }
        let has_say = !(self.code.is_quick() && request.spectate);
        if has_say && self.game.is_none() && self.first_match.is_none() {
            self.take_wishes(&request);
        }

        let known = secret.and_then(|secret| self.table.members.with_secret(secret));
        let id = match known.map(|member| member.id) {
            Some(id) => self.take_over(id, request.reconnect).map(|()| id)?,
            None => self.add_member(&request, now)?,
        };
        self.adopt_fingerprint(request.fingerprint);
        if has_say && self.code.is_quick() {
            self.keep_shared_wishes(&request);
        }
        let Some(member) = self.table.members.get(id) else { return Ok(()) };
        member.link = Some(Link::new(conn, codec));
        let seat = member.seat;
        self.table.welcome(id, seat);

        let game = running(&mut self.game);
        let resume =
            game.zip(seat).and_then(|(game, seat)| game.reconnect(seat, request.epoch, now));
        if let Some(seat) = seat {
            let away = if self.is_playing() { resume.is_none() } else { request.away };
            self.table.roster.update(seat, |occupant| {
                (occupant.gone, occupant.heard, occupant.away) = (None, now, away);
            });
        }
        let Some(game) = &self.game else { return Ok(()) };
        // The match may have ended while their socket was broken. A spectator without a token says
        // so by not asking to create the room.
        let missed_end = awaited == last_match
            || (request.token.is_none() && request.spectate && !request.create);
        match (&game.result, resume) {
            (None, Some(resume)) => self.table.members.send(id, resume),
            (None, None) => game.announce(id, true, &mut self.table),
            (Some(result), _) if missed_end => self.table.members.send(id, result.clone()),
            (Some(_), _) => {}
        }
        Ok(())
    }

    /// Seats a member in the smaller team, in a bot's seat if it has one.
    pub(super) fn find_seat(&mut self, simulates: bool, away: bool, now: Duration) -> Option<Seat> {
        let (game, roster) = (running(&mut self.game), &mut self.table.roster);
        if roster.len() >= self.code.seats() {
            return None;
        }
        let has_bot = |seat| game.as_ref().is_some_and(|game| game.ledger.is_filled(seat));
        let seat = roster
            .free_seats()
            .min_by_key(|&seat| (roster.team_size(seat.team()), !has_bot(seat)))?;
        roster.replace(seat, Some(Occupant::new(simulates, away || game.is_some(), now)));
        if let Some(game) = game {
            game.admit(seat, now);
        }
        Some(seat)
    }

    /// Closes a connection. Its member keeps their seat, as after any broken socket.
    pub(super) fn close(&mut self, conn: ConnId, refused: Refused, now: Duration) {
        self.unlink(conn, now);
        self.table.members.outputs.push_back(Output::Close(conn, refused));
    }

    pub(super) fn unlink(&mut self, conn: ConnId, now: Duration) {
        // Nobody comes back to a quick match that never began: they search again.
        let keeps_seats = !self.code.is_quick() || self.game.is_some();
        let Some(member) = self.table.members.on_conn(conn) else { return };
        member.link = None;
        match (member.id, member.seat) {
            (_, Some(seat)) if keeps_seats => {
                self.table.roster.update(seat, |occupant| occupant.gone = Some(now));
            }
            (id, _) => drop(self.forget(id)),
        }
    }

    /// Puts a member out of the room. They must have no seat in a running match.
    pub(super) fn expel(&mut self, id: MemberId, refusal: Refusal) -> Option<Member> {
        let member = self.forget(id)?;
        let closing = member.conn().map(|conn| Output::Close(conn, refusal.into()));
        self.table.members.outputs.extend(closing);
        Some(member)
    }

    fn forget(&mut self, id: MemberId) -> Option<Member> {
        let member = self.table.members.remove(id)?;
        if let Some(seat) = member.seat {
            self.table.roster.replace(seat, None);
        }
        self.table.roster.changed = true;
        Some(member)
    }

    fn take_wishes(&mut self, request: &MatchmakingRequest) {
        let seats = self.code.seats() as u8;
        let (options, players) = if self.code.is_quick() {
            let players = if request.players == 0 { 0 } else { seats };
            (RoomOptions { bots: 0, ..request.options }, players)
        } else {
            (request.options, request.players.min(seats))
        };
        self.options = options.clamped();
        self.first_match = Some(FirstMatch { seed: request.seed, players });
    }

    /// A stranger cannot make a quick match short, strict or rehearsed. What the two players do not
    /// both ask for takes its default. Only the arena is the choice of whoever came first.
    fn keep_shared_wishes(&mut self, request: &MatchmakingRequest) {
        fn shared<T: PartialEq>(first: T, second: T, default: T) -> T {
            if first == second { first } else { default }
        }
        let Some(first_match) = &mut self.first_match else { return };
        first_match.seed = shared(first_match.seed, request.seed, None);
        let (first, second, default) =
            (self.options, request.options.clamped(), RoomOptions::default());
        self.options = RoomOptions {
            mode: shared(first.mode, second.mode, default.mode),
            seconds: shared(first.seconds, second.seconds, default.seconds),
            strict: shared(first.strict, second.strict, default.strict),
            ..first
        };
    }

    /// The first client that has a fingerprint gives the room its rules.
    fn adopt_fingerprint(&mut self, fingerprint: Option<Hex64>) {
        self.fingerprint = self.fingerprint.or(fingerprint);
        if self.rules().is_none()
            && let Some(game) = running(&mut self.game)
        {
            game.referee.fall_back_to_vote();
        }
    }

    /// A new connection replaces the member's old one, unless it is really the older of the two.
    fn take_over(&mut self, id: MemberId, reconnect: Option<Reconnect>) -> Result<(), Refusal> {
        let Some(member) = self.table.members.get(id) else { return Ok(()) };
        let restarted = Reconnect { visit: member.newest.visit.saturating_add(1), attempt: 0 };
        let this = reconnect.unwrap_or(restarted);
        if this < member.newest {
            return Err(Refusal::Replaced);
        }
        member.newest = this;
        let closing =
            member.link.take().map(|old| Output::Close(old.conn, Refusal::Replaced.into()));
        self.table.members.outputs.extend(closing);
        Ok(())
    }

    fn add_member(
        &mut self,
        request: &MatchmakingRequest,
        now: Duration,
    ) -> Result<MemberId, Refusal> {
        let simulates = request.fingerprint.is_some();
        let seat = if !request.spectate {
            Some(self.find_seat(simulates, request.away, now).ok_or(Refusal::RoomFull)?)
        } else if self.table.members.spectators().count() < self.table.config.max_spectators {
            None
        } else {
            return Err(Refusal::TooManySpectators);
        };
        // A running client whom this room has forgotten keeps its secret, so that a late attempt of
        // its own is known for one, and gets no second seat.
        let kept = request.reconnect.and(request.token).map(|token| token.secret);
        let secret = kept.unwrap_or_else(|| [(); 2].map(|()| Hex64(self.random.next_u64())));
        let id = self.table.members.add(secret, request.name.clone(), simulates);
        if let Some(member) = self.table.members.get(id) {
            (member.seat, member.newest) = (seat, request.reconnect.unwrap_or_default());
        }
        Ok(id)
    }
}
