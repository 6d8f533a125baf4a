//! Rules on claims by simulating the log, whenever the room would otherwise have to take someone's
//! word. However many players claim otherwise, the simulation is right.

use std::collections::VecDeque;

use kickback_protocol::{Game, HASH_INTERVAL, Hex64, Log, Seat, Tick};

use super::{
    Agreed, Verdict,
    ballots::{Ballot, Ballots, Claim},
    truth::Truth,
};

/// How many ballots are remembered for those who follow the log, and so report late.
const RECENT_BALLOTS: usize = 8;

pub(super) struct Judge<G: Game> {
    pub truth: Truth<G>,
    /// Claims that wait for the simulation to reach their tick.
    doubted: Vec<Claim<G>>,
    /// For each seat that was told to repair, the tick that it must now get right.
    repairing: Vec<Option<Tick>>,
    /// For each seat, the last tick up to which its copy of the log was the room's.
    true_log: Vec<Tick>,
    /// The hashes on which the latest ballots agreed, newest first.
    recent: VecDeque<(Tick, Hex64)>,
}

impl<G: Game> Judge<G> {
    pub fn new(truth: Truth<G>) -> Judge<G> {
        Judge {
            truth,
            doubted: Vec::new(),
            repairing: vec![None; G::SEATS],
            true_log: vec![Tick(0); G::SEATS],
            recent: VecDeque::new(),
        }
    }

    pub fn is_repairing(&self, seat: Seat) -> bool {
        self.repairing[seat.index()].is_some()
    }

    /// Drops what is pending against the seat's player.
    pub fn forget(&mut self, seat: Seat) {
        self.doubted.retain(|claim| claim.seat != seat);
        self.repairing[seat.index()] = None;
    }

    /// Takes a claim whose ballot has closed. It is checked if that is free. It is also checked if it
    /// differs from that ballot, so that a player repairs before they enter, or if it says that the
    /// match is over: others must not be able to keep a match going by being quicker.
    pub fn hear_late(&mut self, claim: Claim<G>, log: &Log<G>) {
        let is_other =
            |&(tick, hash): &(Tick, Hex64)| tick == claim.tick && hash != claim.state.hash;
        let differs = self.recent.iter().any(is_other) && claim.rests_on(log);
        let waits = self.doubted.iter().any(|other| other.seat == claim.seat);
        if claim.tick <= self.truth.end() || ((differs || claim.state.over) && !waits) {
            self.doubt(claim);
        }
    }

    /// Takes a closed ballot. `everyone` says whether all who have played in the match are in it.
    pub fn hear(
        &mut self,
        ballot: Ballot<G>,
        everyone: bool,
        log: &Log<G>,
        agreed: &mut Agreed<G>,
    ) -> Option<Verdict> {
        let mut same_log = true;
        for claim in &ballot.claims {
            match claim.rests_on(log) {
                true => self.true_log[claim.seat.index()] = claim.tick,
                false => same_log = false,
            }
        }
        let unanimous = ballot.unanimous().filter(|_| same_log);
        if let Some(state) = unanimous {
            self.recent.push_front((ballot.tick, state.hash));
            self.recent.truncate(RECENT_BALLOTS);
        }
        match unanimous {
            Some(state) if everyone => {
                *agreed = Agreed { tick: ballot.tick, state };
                return state.over.then_some(Verdict::Over);
            }
            // Nothing hangs on it yet, and whoever is missing may speak at the end.
            Some(state) if !state.over => agreed.tick = ballot.tick,
            _ => ballot.claims.into_iter().for_each(|claim| self.doubt(claim)),
        }
        None
    }

    /// The next verdict that the simulation so far calls for.
    pub fn rule(
        &mut self,
        log: &Log<G>,
        ballots: &mut Ballots<G>,
        agreed: &mut Agreed<G>,
    ) -> Option<Verdict> {
        while let Some(place) = self.doubted.iter().position(|claim| claim.tick <= self.truth.end())
        {
            let claim = self.doubted.remove(place);
            if let Some(verdict) = self.check(claim, log, ballots) {
                return Some(verdict);
            }
        }
        let state = self.truth.at(self.truth.end())?;
        if state.over || self.truth.end() > agreed.tick {
            *agreed = Agreed { tick: self.truth.end(), state };
        }
        state.over.then_some(Verdict::Over)
    }

    fn doubt(&mut self, claim: Claim<G>) {
        self.truth.want(claim.tick);
        self.doubted.push(claim);
    }

    fn check(
        &mut self,
        claim: Claim<G>,
        log: &Log<G>,
        ballots: &mut Ballots<G>,
    ) -> Option<Verdict> {
        let Claim { seat, tick, .. } = claim;
        if claim.round != ballots.round(Some(seat)) {
            return None;
        }
        let repairing = &mut self.repairing[seat.index()];
        let from = if self.truth.at(tick) == Some(claim.state) {
            repairing.take_if(|disputed| tick >= *disputed);
            if claim.rests_on(log) {
                return None;
            }
            // A peer gave it false inputs that left no trace, or whose trace the game wiped. Its
            // replay would still show them.
            self.true_log[seat.index()].min(tick - HASH_INTERVAL)
        } else if repairing.replace(tick).is_none() {
            tick - HASH_INTERVAL
        } else {
            // A first difference may be another peer's doing. After a repair the player has
            // simulated the room's own log, so nobody else can be the cause.
            return Some(Verdict::Unseat { tick, seats: vec![seat] });
        };
        ballots.next_round([seat]);
        let hash = self.truth.at(from).unwrap_or_default().hash;
        Some(Verdict::Repair { tick, from, hash, seat: Some(seat) })
    }
}
