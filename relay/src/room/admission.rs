//! Who may enter a room, how a member gets back in, and what becomes of them when they go.

use std::time::Duration;

use kickback_protocol::{
    Codec, Game, GameExt, Hex64, MAX_ROLLBACK_SEATS, MatchmakingRequest, MemberId, Mode, Reconnect,
    Refusal, Refused, RoomOptions, Seat, Token,
};
use rand::Rng;

use super::{FirstMatch, Room, running};
use crate::{
    ConnId, Output,
    matchmaker::same_rules,
    members::{Link, Member},
    roster::Occupant,
};

impl<G: Game> Room<G> {
    pub(super) fn admit(
        &mut self,
        conn: ConnId,
        codec: Codec,
        request: MatchmakingRequest<G>,
        now: Duration,
    ) -> Result<(), Refused> {
        if !same_rules(self.fingerprint, request.fingerprint) {
            return Err(Refusal::WrongVersion.into());
        }
        let (secret, awaited) = request.token.map(|token| (token.secret, token.match_id)).unzip();
        if self.removed.iter().any(|removed| Some(removed.0) == secret) {
            return Err(Refusal::Removed.into());
        }
        // A server that restarted may have a room of that name again, but not the match.
        let awaited = awaited.filter(|&id| id != Token::NO_MATCH);
        let last_match = self.current.as_ref().map(|current| current.id);
        if !request.create && !self.is_playing() && awaited.is_some() && awaited != last_match {
            return Err(Refusal::NoSuchRoom.into());
        }
        let has_say = !(self.code.is_quick() && request.spectate);
        if has_say && self.current.is_none() && self.first_match.is_none() {
            self.take_wishes(&request)?;
        }

        let known = secret.and_then(|secret| self.people.members.with_secret(secret));
        let id = match known.map(|member| member.id) {
            Some(id) => self.take_over(id, request.reconnect).map(|()| id)?,
            None => self.add_member(&request, now)?,
        };
        self.adopt_fingerprint(request.fingerprint);
        if has_say && self.code.is_quick() {
            self.keep_shared_wishes(&request);
        }
        let Some(member) = self.people.members.get(id) else { return Ok(()) };
        member.link = Some(Link::new(conn, codec));
        let seat = member.seat;
        self.people.welcome(id, seat);

        let current = running(&mut self.current);
        let resume = current
            .zip(seat)
            .and_then(|(current, seat)| current.reconnect(seat, request.epoch, now));
        if let Some(seat) = seat {
            let away = if self.is_playing() { resume.is_none() } else { request.away };
            self.people.roster.update(seat, |occupant| {
                (occupant.gone, occupant.heard, occupant.away) = (None, now, away);
            });
        }
        let Some(current) = &self.current else { return Ok(()) };
        // The match may have ended while their socket was broken. A spectator without a token says
        // so by not asking to create the room.
        let missed_end = awaited == last_match
            || (request.token.is_none() && request.spectate && !request.create);
        match (&current.result, resume) {
            (None, Some(resume)) => self.people.members.send(id, resume),
            (None, None) => current.announce(id, true, &mut self.people),
            (Some(result), _) if missed_end => self.people.members.send(id, result.clone()),
            (Some(_), _) => {}
        }
        Ok(())
    }

    /// Seats a member in the smallest team, in a bot's seat if it has one.
    pub(super) fn find_seat(&mut self, simulates: bool, away: bool, now: Duration) -> Option<Seat> {
        let (current, roster) = (running(&mut self.current), &mut self.people.roster);
        if roster.len() >= self.code.capacity::<G>(self.options.mode) {
            return None;
        }
        let has_bot = |seat| current.as_ref().is_some_and(|current| current.ledger.is_filled(seat));
        let seat = roster
            .free_seats()
            .min_by_key(|&seat| (roster.team_size::<G>(G::team_of(seat)), !has_bot(seat)))?;
        roster.replace(seat, Some(Occupant::new(simulates, away || current.is_some(), now)));
        if let Some(current) = current {
            current.admit(seat, now);
        }
        Some(seat)
    }

    /// Closes a connection. Its member keeps their seat, as after any broken socket.
    pub(super) fn close(&mut self, conn: ConnId, refused: Refused, now: Duration) {
        self.unlink(conn, now);
        self.people.members.outputs.push_back(Output::Close(conn, refused));
    }

    pub(super) fn unlink(&mut self, conn: ConnId, now: Duration) {
        // Nobody comes back to a quick match that never began: they search again.
        let keeps_seats = !self.code.is_quick() || self.current.is_some();
        let Some(member) = self.people.members.on_conn(conn) else { return };
        member.link = None;
        match (member.id, member.seat) {
            (_, Some(seat)) if keeps_seats => {
                self.people.roster.update(seat, |occupant| occupant.gone = Some(now));
            }
            (id, _) => drop(self.forget(id)),
        }
    }

    /// Puts a member out of the room. They must have no seat in a running match.
    pub(super) fn expel(&mut self, id: MemberId, refusal: Refusal) -> Option<Member> {
        let member = self.forget(id)?;
        let closing = member.conn().map(|conn| Output::Close(conn, refusal.into()));
        self.people.members.outputs.extend(closing);
        Some(member)
    }

    fn forget(&mut self, id: MemberId) -> Option<Member> {
        let member = self.people.members.remove(id)?;
        if let Some(seat) = member.seat {
            self.people.roster.replace(seat, None);
        }
        self.people.roster.changed = true;
        Some(member)
    }

    /// The options as this room would use them for that many players, or why it will not.
    pub(super) fn accept(
        options: RoomOptions<G>,
        players: usize,
    ) -> Result<RoomOptions<G>, String> {
        if players > G::capacity(options.mode) {
            return Err(rollback_limit());
        }
        options.accept()
    }

    fn full(&self) -> Refused {
        match self.people.roster.len() < self.code.capacity::<G>(Mode::Lockstep) {
            true => Refused::because(Refusal::RoomFull, rollback_limit()),
            false => Refusal::RoomFull.into(),
        }
    }

    fn take_wishes(&mut self, request: &MatchmakingRequest<G>) -> Result<(), Refused> {
        let (options, seats) =
            (request.options.clone(), self.code.capacity::<G>(Mode::Lockstep) as u8);
        let (options, players) = if self.code.is_quick() {
            let players = if request.players == 0 { 0 } else { seats };
            (RoomOptions { bots: 0, ..options }, players)
        } else {
            (options, request.players.min(seats))
        };
        let accepted = Self::accept(options, players.into());
        self.options = accepted.map_err(|why| Refused::because(Refusal::BadOptions, why))?;
        self.first_match = Some(FirstMatch { seed: request.seed, players });
        Ok(())
    }

    /// A stranger cannot make a quick match strict or rehearsed. What the two players do not both
    /// ask for takes its default, and the game settles its own settings.
    fn keep_shared_wishes(&mut self, request: &MatchmakingRequest<G>) {
        fn shared<T: PartialEq + Default>(first: T, second: T) -> T {
            if first == second { first } else { T::default() }
        }
        let Some(first_match) = &mut self.first_match else { return };
        first_match.seed = shared(first_match.seed, request.seed);
        let (first, second) = (&self.options, request.options.clone().accept().unwrap_or_default());
        self.options = RoomOptions {
            mode: shared(first.mode, second.mode),
            strict: shared(first.strict, second.strict),
            bots: first.bots,
            settings: G::accept(G::compromise(&first.settings, &second.settings))
                .unwrap_or_else(|_| first.settings.clone()),
        };
    }

    /// The first client that has a fingerprint gives the room its rules.
    fn adopt_fingerprint(&mut self, fingerprint: Option<Hex64>) {
        self.fingerprint = self.fingerprint.or(fingerprint);
        if !self.has_rules()
            && let Some(current) = running(&mut self.current)
        {
            current.referee.fall_back_to_vote();
        }
    }

    /// A new connection replaces the member's old one, unless it is really the older of the two.
    fn take_over(&mut self, id: MemberId, reconnect: Option<Reconnect>) -> Result<(), Refusal> {
        let Some(member) = self.people.members.get(id) else { return Ok(()) };
        let restarted = Reconnect { visit: member.newest.visit.saturating_add(1), attempt: 0 };
        let this = reconnect.unwrap_or(restarted);
        if this < member.newest {
            return Err(Refusal::Replaced);
        }
        member.newest = this;
        let closing =
            member.link.take().map(|old| Output::Close(old.conn, Refusal::Replaced.into()));
        self.people.members.outputs.extend(closing);
        Ok(())
    }

    fn add_member(
        &mut self,
        request: &MatchmakingRequest<G>,
        now: Duration,
    ) -> Result<MemberId, Refused> {
        let simulates = request.fingerprint.is_some();
        let seat = if !request.spectate {
            Some(self.find_seat(simulates, request.away, now).ok_or_else(|| self.full())?)
        } else if self.people.members.spectators().count() < self.people.config.max_spectators {
            None
        } else {
            return Err(Refusal::TooManySpectators.into());
        };
        // A running client whom this room has forgotten keeps its secret, so that a late attempt of
        // its own is known for one, and gets no second seat.
        let kept = request.reconnect.and(request.token).map(|token| token.secret);
        let secret = kept.unwrap_or_else(|| [(); 2].map(|()| Hex64(self.random.next_u64())));
        let id = self.people.members.add(secret, request.name.clone(), simulates);
        if let Some(member) = self.people.members.get(id) {
            (member.seat, member.newest) = (seat, request.reconnect.unwrap_or_default());
        }
        Ok(id)
    }
}

fn rollback_limit() -> String {
    format!("rollback seats at most {MAX_ROLLBACK_SEATS} players; lockstep takes more")
}
