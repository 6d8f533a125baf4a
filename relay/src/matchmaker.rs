//! Quick match: pairs waiting players and gives them a fresh room code.
//!
//! The room may be on another server, so the matchmaker never learns whether both came. A player
//! whose rival did not come says so when they search again, and is then kept for someone else.

use std::{
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    time::Duration,
};

use kickback_protocol::{
    Game, Hex64, MAX_STOOD_UP, MatchFound, MatchmakingRequest, Mode, RoomCode,
};
use rand::{Rng, SeedableRng, rngs::StdRng};

use crate::ConnId;

/// Two players, and what to tell each.
pub type Pairing = [(ConnId, MatchFound); 2];

struct Searcher {
    conn: ConnId,
    address: IpAddr,
    mode: Mode,
    fingerprint: Option<Hex64>,
    stood_up: Vec<MatchFound>,
    since: Duration,
}

/// The players who wait for a rival.
pub struct Matchmaker {
    waiting: Vec<Searcher>,
    random: StdRng,
    /// Keys the marks that stand for a rival's address.
    marks: RandomState,
}

impl Matchmaker {
    /// Two who may have stood each other up are paired only when both have waited this long. That is
    /// time for another who was stood up to search again. Call [`retry`](Matchmaker::retry) then.
    pub const HOLD: Duration = Duration::from_secs(4);

    /// `entropy` must come from the operating system, or codes could be guessed.
    pub fn new(entropy: [u8; 32]) -> Matchmaker {
        let random = StdRng::from_seed(entropy);
        Matchmaker { waiting: Vec::new(), random, marks: RandomState::new() }
    }

    /// Pairs `conn` with someone who waits, or else lets it wait.
    pub fn join<G: Game>(
        &mut self,
        conn: ConnId,
        address: IpAddr,
        request: &MatchmakingRequest<G>,
        now: Duration,
    ) -> Option<Pairing> {
        self.leave(conn);
        let (mode, fingerprint) = (request.options.mode, request.fingerprint);
        let stood_up = request.stood_up.iter().take(MAX_STOOD_UP).cloned().collect();
        self.waiting.push(Searcher { conn, address, mode, fingerprint, stood_up, since: now });
        self.retry(conn, now)
    }

    /// Pairs `conn`, which waits already, if someone suits it now.
    pub fn retry(&mut self, conn: ConnId, now: Duration) -> Option<Pairing> {
        let me = self.waiting.iter().find(|searcher| searcher.conn == conn)?;
        let suits = |other: &&Searcher| {
            let held = now < me.since.max(other.since) + Matchmaker::HOLD;
            let wary = || self.is_wary(me, other) || self.is_wary(other, me);
            other.conn != conn
                && other.mode == me.mode
                && same_rules(other.fingerprint, me.fingerprint)
                && !(held && wary())
        };
        // Those who were stood up have waited longest.
        let rival =
            self.waiting.iter().filter(suits).min_by_key(|other| other.stood_up.is_empty())?;

        let code = RoomCode::generate_quick(self.random.next_u64());
        let pairing = [(rival, me), (me, rival)].map(|(one, other)| {
            (one.conn, MatchFound { rival: self.mark(&code, other.address), code: code.clone() })
        });
        pairing.iter().for_each(|(conn, _)| self.leave(*conn));
        Some(pairing)
    }

    /// Stops `conn` waiting.
    pub fn leave(&mut self, conn: ConnId) {
        self.waiting.retain(|searcher| searcher.conn != conn);
    }

    /// Whether `other` may be a rival who stood `one` up.
    fn is_wary(&self, one: &Searcher, other: &Searcher) -> bool {
        let was_rival = |found: &MatchFound| found.rival == self.mark(&found.code, other.address);
        let is_elsewhere =
            |theirs: &MatchFound| one.stood_up.iter().all(|own| own.code != theirs.code);
        // Behind one address, the best sign of another honest player is that they were stood up too.
        let fellow =
            one.address == other.address && other.stood_up.first().is_some_and(is_elsewhere);
        one.stood_up.iter().any(was_rival) && !fellow
    }

    /// The code goes in too, so that a client cannot follow an address from match to match.
    fn mark(&self, code: &RoomCode, address: IpAddr) -> Hex64 {
        Hex64(self.marks.hash_one((code, address)))
    }
}

/// A client without a fingerprint runs no simulation, so it cannot disagree with anyone.
pub(crate) fn same_rules(a: Option<Hex64>, b: Option<Hex64>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}
