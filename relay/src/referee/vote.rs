//! What a server falls back to when it does not have a room's rules: a vote among those who have
//! played. When they differ there is first a repair, then the majority's word, then one restart if the
//! game has them, and last a void match. Sockets are free, so such a result is marked as unverified.

use kickback_protocol::{Game, GameExt, Seat, Summary, Tick};

use super::{
    Agreed, Verdict,
    ballots::{Ballot, Ballots},
};

/// A difference that is being repaired.
struct Dispute {
    tick: Tick,
    parties: Vec<Seat>,
}

#[derive(Default)]
pub(super) struct Vote {
    dispute: Option<Dispute>,
    restarted: bool,
}

impl Vote {
    pub fn is_disputed(&self) -> bool {
        self.dispute.is_some()
    }

    pub fn is_party(&self, seat: Seat) -> bool {
        self.dispute.as_ref().is_some_and(|dispute| dispute.parties.contains(&seat))
    }

    pub fn forget(&mut self, seat: Seat) {
        if let Some(dispute) = &mut self.dispute {
            dispute.parties.retain(|&party| party != seat);
        }
    }

    pub fn count<G: Game>(
        &mut self,
        ballot: Ballot<G>,
        ballots: &mut Ballots<G>,
        agreed: &mut Agreed<G>,
    ) -> Option<Verdict> {
        let tick = ballot.tick;
        if let Some(state) = ballot.unanimous() {
            *agreed = Agreed { tick, state };
            self.dispute.take_if(|dispute| tick >= dispute.tick);
            return state.over.then_some(Verdict::Over);
        }
        if self.dispute.is_none() {
            let parties = ballot.claims.iter().map(|claim| claim.seat).collect();
            self.dispute = Some(Dispute { tick, parties });
            ballots.next_round(G::seats());
            ballots.closed = agreed.tick;
            let (from, hash) = (agreed.tick, agreed.state.hash);
            return Some(Verdict::Repair { tick, from, hash, seat: None });
        }

        self.dispute = None;
        if let Some(state) = majority(&ballot) {
            *agreed = Agreed { tick, state };
            let minority = ballot.claims.iter().filter(|claim| claim.state != state);
            return Some(Verdict::Unseat { tick, seats: minority.map(|c| c.seat).collect() });
        }
        if !G::RESTARTS || std::mem::replace(&mut self.restarted, true) {
            return Some(Verdict::Void { tick });
        }
        // No report counts until the restart is in the log.
        ballots.next_round(G::seats());
        ballots.closed = G::MAX_TICK;
        Some(Verdict::Restart { tick })
    }
}

fn majority<G: Game>(ballot: &Ballot<G>) -> Option<Summary<G>> {
    let states = ballot.claims.iter().map(|claim| claim.state);
    let backers = |state: &Summary<G>| states.clone().filter(|other| other == state).count();
    states.clone().find(|state| backers(state) * 2 > ballot.claims.len())
}
