//! Compares the players' hashes, and decides what to do when they differ: first a repair, then the
//! majority's word, then one restart, and last a void match.

use std::{collections::BTreeMap, time::Duration};

use kickback_protocol::{MAX_SEATS, MAX_TICK, Seat, StateHash, Summary, Tick};

/// How long a tick's first report waits for the others.
const WAIT: Duration = Duration::from_secs(2);
/// The same during a repair, which may have to re-simulate the whole match.
const REPAIR_WAIT: Duration = Duration::from_secs(20);

pub(crate) enum Verdict {
    /// The players agree that the match has ended.
    Over,
    Repair,
    Unseat(Vec<Seat>),
    Restart,
    Void,
}

#[derive(Default)]
struct Ballot {
    /// When it could first be judged: its tick is in the log, so honest players can report it.
    opened: Option<Duration>,
    votes: [Option<Summary>; MAX_SEATS],
}

/// A difference that is being repaired.
struct Dispute {
    tick: Tick,
    parties: Vec<Seat>,
}

#[derive(Default)]
pub(crate) struct Referee {
    pub round: u32,
    pub agreed_tick: Tick,
    pub agreed: Summary,
    /// Reports up to here no longer count.
    judged: Tick,
    ballots: BTreeMap<Tick, Ballot>,
    latest: [Tick; MAX_SEATS],
    dispute: Option<Dispute>,
    restarted: bool,
}

impl Referee {
    /// Rounds count on from match to match, so that a late report names none of the next one's.
    pub fn successor(&self) -> Referee {
        Referee { round: self.round + 1, ..Referee::default() }
    }

    pub fn report(&mut self, seat: Seat, report: &StateHash) {
        let tick = report.tick;
        if report.round == self.round && tick.is_hashed() && tick > self.judged && tick <= MAX_TICK
        {
            let ballot = self.ballots.entry(tick).or_default();
            ballot.votes[seat.index()].get_or_insert(report.state);
            self.latest[seat.index()] = tick;
        }
    }

    /// The seat's open reports may rest on inputs that did not reach the log.
    pub fn withdraw(&mut self, seat: Seat) {
        self.ballots.values_mut().for_each(|ballot| ballot.votes[seat.index()] = None);
    }

    /// The seat's player is gone for good, and their word with them.
    pub fn forget(&mut self, seat: Seat) {
        self.withdraw(seat);
        self.dispute.iter_mut().for_each(|dispute| dispute.parties.retain(|&party| party != seat));
        self.latest[seat.index()] = Tick(0);
    }

    /// The restart is entry `tick` of the log, so worlds after it must agree.
    pub fn restarted_at(&mut self, tick: Tick) {
        self.judged = tick;
    }

    /// When the oldest open tick stops waiting for reports.
    pub fn deadline(&self) -> Option<Duration> {
        let opened = self.ballots.first_key_value()?.1.opened?;
        Some(opened + if self.dispute.is_some() { REPAIR_WAIT } else { WAIT })
    }

    /// Judges the ticks whose reports are in. `playing` says whose reports to wait for.
    pub fn judge(
        &mut self,
        playing: impl Fn(Seat) -> bool,
        log_end: Tick,
        now: Duration,
    ) -> Option<(Tick, Verdict)> {
        for (_, ballot) in self.ballots.range_mut(..=log_end) {
            ballot.opened.get_or_insert(now);
        }
        loop {
            let deadline = self.deadline()?;
            let (&tick, ballot) = self.ballots.first_key_value()?;
            let party =
                |seat| self.dispute.as_ref().is_some_and(|dispute| dispute.parties.contains(&seat));
            let mut awaited =
                Seat::ALL.into_iter().filter(|&seat| playing(seat) || party(seat)).peekable();
            let complete =
                awaited.peek().is_some() && awaited.all(|seat| self.latest[seat.index()] >= tick);
            if !complete && now < deadline {
                return None;
            }
            let votes =
                Seat::ALL.into_iter().filter_map(|seat| Some((seat, ballot.votes[seat.index()]?)));
            let votes: Vec<_> = votes.collect();
            if votes.iter().any(|vote| vote.1 != votes[0].1) {
                return Some((tick, self.settle(tick, &votes)));
            }
            self.ballots.pop_first();
            if let Some(&(_, summary)) = votes.first() {
                (self.agreed_tick, self.judged, self.agreed) = (tick, tick, summary);
                self.dispute.take_if(|dispute| tick >= dispute.tick);
                if summary.over {
                    return Some((tick, Verdict::Over));
                }
            }
        }
    }

    fn settle(&mut self, tick: Tick, votes: &[(Seat, Summary)]) -> Verdict {
        if self.dispute.is_none() {
            self.dispute =
                Some(Dispute { tick, parties: votes.iter().map(|vote| vote.0).collect() });
            self.next_round();
            return Verdict::Repair;
        }
        let backers = |summary: &Summary| votes.iter().filter(|vote| vote.1 == *summary).count();
        if let Some((_, majority)) = votes.iter().find(|vote| backers(&vote.1) * 2 > votes.len()) {
            return Verdict::Unseat(
                votes.iter().filter(|vote| vote.1 != *majority).map(|vote| vote.0).collect(),
            );
        }
        if std::mem::replace(&mut self.restarted, true) {
            return Verdict::Void;
        }
        self.next_round();
        (self.dispute, self.judged) = (None, MAX_TICK);
        Verdict::Restart
    }

    fn next_round(&mut self) {
        self.round += 1;
        self.ballots.clear();
        self.latest = Default::default();
    }
}
