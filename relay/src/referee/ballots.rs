//! Gathers the players' hash reports into one ballot for each hashed tick.

use std::{collections::BTreeMap, time::Duration};

use derive_where::derive_where;
use kickback_protocol::{Game, GameExt, Hex64, Log, Seat, StateHash, Summary, Tick};

/// What one player says of the state at one tick.
#[derive_where(Clone, Copy)]
pub(super) struct Claim<G: Game> {
    pub seat: Seat,
    pub tick: Tick,
    pub round: u32,
    pub state: Summary<G>,
    /// The checksum of the log that the player simulated, if they say.
    pub log: Option<Hex64>,
}

impl<G: Game> Claim<G> {
    /// Whether the player simulated this log, as far as they say.
    pub fn rests_on(&self, log: &Log<G>) -> bool {
        self.log.is_none() || self.log == log.checksum(self.tick)
    }
}

/// The claims about one tick. There is at least one.
pub(super) struct Ballot<G: Game> {
    pub tick: Tick,
    pub claims: Vec<Claim<G>>,
}

impl<G: Game> Ballot<G> {
    /// What the claims say, if they all say the same.
    pub fn unanimous(&self) -> Option<Summary<G>> {
        let first = self.claims.first()?.state;
        self.claims.iter().all(|claim| claim.state == first).then_some(first)
    }
}

#[derive_where(Default)]
struct OpenBallot<G: Game> {
    /// When its tick was first in the log, so that honest players could report it.
    opened: Option<Duration>,
    claims: Vec<Claim<G>>,
}

pub(super) struct Ballots<G: Game> {
    open: BTreeMap<Tick, OpenBallot<G>>,
    /// Ballots up to this tick have closed.
    pub closed: Tick,
    /// The last tick that each seat has reported.
    latest: Vec<Tick>,
    /// A report counts only if it names its seat's round. Each repair starts a new one, so that
    /// reports which were on their way meanwhile are not held against the player.
    rounds: Vec<u32>,
    last_round: u32,
}

impl<G: Game> Ballots<G> {
    pub fn starting_at(round: u32) -> Self {
        Ballots {
            open: BTreeMap::new(),
            closed: Tick(0),
            latest: vec![Tick(0); G::SEATS],
            rounds: vec![round; G::SEATS],
            last_round: round,
        }
    }

    /// Rounds count on from match to match, so that a late report names none of the next one's.
    pub fn for_next_match(&self) -> Ballots<G> {
        Ballots::starting_at(self.last_round + 1)
    }

    /// The round for a player, or for a spectator, whose reports are not wanted.
    pub fn round(&self, seat: Option<Seat>) -> u32 {
        seat.map_or(self.last_round, |seat| self.rounds[seat.index()])
    }

    /// Asks these seats to report afresh.
    pub fn next_round(&mut self, seats: impl IntoIterator<Item = Seat>) {
        self.last_round += 1;
        for seat in seats {
            self.withdraw(seat);
            self.rounds[seat.index()] = self.last_round;
        }
    }

    /// Counts a report, and returns it as a claim unless it is stale or repeated. A claim whose
    /// ballot has closed is returned too.
    pub fn cast(&mut self, seat: Seat, report: &StateHash<G>) -> Option<Claim<G>> {
        let StateHash { tick, round, state, log } = *report;
        let fresh = round == self.rounds[seat.index()] && tick > self.latest[seat.index()];
        if !fresh || !tick.is_hashed() || tick > G::MAX_TICK {
            return None;
        }
        self.latest[seat.index()] = tick;
        let claim = Claim { seat, tick, round, state, log };
        if tick > self.closed {
            self.open.entry(tick).or_default().claims.push(claim);
        }
        Some(claim)
    }

    /// Takes the seat's claims out of the open ballots. It may report those ticks again.
    pub fn withdraw(&mut self, seat: Seat) {
        // Rollback asks this for each seat without a peer, after every message.
        if std::mem::take(&mut self.latest[seat.index()]) == Tick(0) {
            return;
        }
        self.open.retain(|_, ballot| {
            ballot.claims.retain(|claim| claim.seat != seat);
            !ballot.claims.is_empty()
        });
    }

    /// When the oldest ballot stops waiting, if each waits for `wait`.
    pub fn deadline(&self, wait: Duration) -> Option<Duration> {
        Some(self.open.first_key_value()?.1.opened? + wait)
    }

    /// Closes the oldest ballot, once every `awaited` seat has reported or it has waited for `wait`.
    pub fn close_next(
        &mut self,
        awaited: impl Fn(Seat) -> bool,
        wait: Duration,
        log_end: Tick,
        now: Duration,
    ) -> Option<Ballot<G>> {
        for (_, ballot) in self.open.range_mut(..=log_end) {
            ballot.opened.get_or_insert(now);
        }
        let overdue = now >= self.deadline(wait)?;
        let oldest = self.open.first_entry()?;
        let mut awaited = G::seats().filter(|&seat| awaited(seat)).peekable();
        let complete = awaited.peek().is_some()
            && awaited.all(|seat| self.latest[seat.index()] >= *oldest.key());
        if !complete && !overdue {
            return None;
        }
        let (tick, ballot) = oldest.remove_entry();
        self.closed = tick;
        Some(Ballot { tick, claims: ballot.claims })
    }
}
