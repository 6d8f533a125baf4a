//! Decides whose state is right, and when a match is over.
//!
//! Players report hashes, which are gathered into [`ballots`]. While they agree, that is all. When
//! they do not, or when only some of them say that the match is over, the [`judge`] has the log
//! simulated ([`truth`]). A server without the room's rules can only hold a [`vote`].

mod ballots;
mod judge;
mod truth;
mod vote;

use std::time::Duration;

use derive_where::derive_where;
use kickback_protocol::{Game, GameExt, Hex64, Log, Seat, StateHash, Summary, Tick};
pub use truth::Job;
pub(crate) use truth::Truth;

use self::{ballots::Ballots, judge::Judge, vote::Vote};
use crate::{ledger::Ledger, roster::Roster};

/// How long a tick's first report waits for the others.
const WAIT: Duration = Duration::from_secs(2);
/// The same while a vote waits for a repair, which may have to simulate the whole match again.
const REPAIR_WAIT: Duration = Duration::from_secs(20);

/// What the room must do. `tick` is the first reported tick that differs.
pub(crate) enum Verdict {
    /// The match has ended, with the agreed score.
    Over,
    /// This seat, or everyone, is to simulate again from the tick `from`, which had this hash.
    Repair {
        tick: Tick,
        from: Tick,
        hash: Hex64,
        seat: Option<Seat>,
    },
    Unseat {
        tick: Tick,
        seats: Vec<Seat>,
    },
    Restart {
        tick: Tick,
    },
    Void {
        tick: Tick,
    },
}

/// How far the match is beyond dispute.
#[derive_where(Clone, Copy, Default)]
pub(crate) struct Agreed<G: Game> {
    /// The last tick on which the reports agreed.
    pub tick: Tick,
    /// The last state that can be relied on. A judge does not rely on only some of the players.
    pub state: Summary<G>,
}

enum Method<G: Game> {
    Judge(Box<Judge<G>>),
    Vote(Vote),
}

pub(crate) struct Referee<G: Game> {
    pub agreed: Agreed<G>,
    ballots: Ballots<G>,
    method: Method<G>,
    /// Someone who played has left for good, so the players can no longer all agree.
    deserted: bool,
}

impl<G: Game> Referee<G> {
    /// `truth` is none if the room's clients play by other rules than this server's.
    pub fn new(truth: Option<Truth<G>>, previous: Option<&Self>) -> Self {
        let ballots = previous.map(|referee| referee.ballots.for_next_match());
        Referee {
            agreed: Agreed::default(),
            ballots: ballots.unwrap_or_else(|| Ballots::starting_at(0)),
            method: match truth {
                Some(truth) => Method::Judge(Box::new(Judge::new(truth))),
                None => Method::Vote(Vote::default()),
            },
            deserted: false,
        }
    }

    /// The room's first client with a fingerprint has come, and its rules are not this server's.
    pub fn fall_back_to_vote(&mut self) {
        if let Method::Judge(_) = self.method {
            self.method = Method::Vote(Vote::default());
        }
    }

    /// Whether no player can forge this referee's results.
    pub fn verifies(&self) -> bool {
        matches!(self.method, Method::Judge(_))
    }

    /// What the member in `seat` must name in their reports.
    pub fn round(&self, seat: Option<Seat>) -> u32 {
        self.ballots.round(seat)
    }

    pub fn report(&mut self, seat: Seat, report: &StateHash<G>, log: &Log<G>, roster: &Roster) {
        let Some(claim) = self.ballots.cast(seat, report) else { return };
        match &mut self.method {
            Method::Judge(judge) if claim.tick <= self.ballots.closed => {
                judge.hear_late(claim, log)
            }
            Method::Vote(_) if !roster.get(seat).is_some_and(|occupant| occupant.entered) => {
                self.ballots.withdraw(seat);
            }
            _ => {}
        }
    }

    /// The seat's open reports may rest on inputs that did not reach the log.
    pub fn withdraw(&mut self, seat: Seat) {
        self.ballots.withdraw(seat);
    }

    /// The seat's player has a new connection, and may never have heard of a repair.
    pub fn reconnect(&mut self, seat: Seat) {
        self.ballots.withdraw(seat);
        if let Method::Judge(judge) = &mut self.method {
            judge.forget(seat);
        }
    }

    /// The seat's player is gone for good, and their word with them.
    pub fn forget(&mut self, seat: Seat, has_played: bool) {
        self.deserted |= has_played;
        self.ballots.withdraw(seat);
        match &mut self.method {
            Method::Judge(judge) => judge.forget(seat),
            Method::Vote(vote) => vote.forget(seat),
        }
    }

    /// The restart is entry `tick` of the log, so states after it must agree.
    pub fn restarted_at(&mut self, tick: Tick) {
        self.ballots.closed = tick;
    }

    /// The log is full, and the players have not agreed on a result.
    pub fn decide_alone(&mut self) {
        if let Method::Judge(judge) = &mut self.method {
            judge.truth.want(G::MAX_TICK);
        }
    }

    /// Whether a verdict may come of a simulation that has not finished.
    pub fn is_deliberating(&self) -> bool {
        matches!(&self.method, Method::Judge(judge) if judge.truth.is_behind())
    }

    pub fn take_job(&mut self, ledger: &Ledger<G>) -> Option<Job<G>> {
        let Method::Judge(judge) = &mut self.method else { return None };
        judge.truth.take_job(&ledger.log)
    }

    pub fn return_job(&mut self, job: Job<G>) {
        if let Method::Judge(judge) = &mut self.method {
            judge.truth.return_job(job);
        }
    }

    /// The match has ended.
    pub fn retire(&mut self) {
        if let Method::Judge(judge) = &mut self.method {
            judge.truth.retire();
        }
    }

    /// When the oldest ballot stops waiting for reports.
    pub fn deadline(&self) -> Option<Duration> {
        self.ballots.deadline(self.wait())
    }

    pub fn next_verdict(
        &mut self,
        ledger: &Ledger<G>,
        roster: &Roster,
        now: Duration,
    ) -> Option<Verdict> {
        loop {
            if let Method::Judge(judge) = &mut self.method
                && let Some(verdict) = judge.rule(&ledger.log, &mut self.ballots, &mut self.agreed)
            {
                return Some(verdict);
            }
            let awaited = |seat| {
                let simulates = roster.get(seat).is_some_and(|occupant| occupant.simulates);
                let playing = ledger.is_played(seat) && simulates;
                match &self.method {
                    Method::Judge(judge) => playing && !judge.is_repairing(seat),
                    Method::Vote(vote) => playing || vote.is_party(seat),
                }
            };
            let wait = self.wait();
            let ballot = self.ballots.close_next(awaited, wait, ledger.log.end(), now)?;
            let verdict = match &mut self.method {
                Method::Judge(judge) => {
                    let everyone = !self.deserted && ballot.claims.len() == roster.len();
                    judge.hear(ballot, everyone, &ledger.log, &mut self.agreed)
                }
                Method::Vote(vote) => vote.count(ballot, &mut self.ballots, &mut self.agreed),
            };
            if verdict.is_some() {
                return verdict;
            }
        }
    }

    fn wait(&self) -> Duration {
        match &self.method {
            Method::Vote(vote) if vote.is_disputed() => REPAIR_WAIT,
            _ => WAIT,
        }
    }
}
