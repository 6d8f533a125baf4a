//! One player in one epoch, as the room sees them: their inputs, and whether they keep the pace.
//!
//! The pace is the room's own clock, so no player's claims can make another look slow. A peer runs
//! up a *debt* of ticks while it makes fewer inputs than the clock asks for, unless it has reached
//! the end of its prediction window and so is waiting for someone else.

use std::{collections::VecDeque, time::Duration};

use kickback_protocol::{
    COMPARED_TICKS, EpochStart, Game, GameExt, Log, Seal, Sealer, Seat, Secret, Span, Tick, Track,
};

use super::probation::Exit;

/// The share of the clock's ticks that a peer must make. Levelling slows an honest one by up to 5%.
const PACE: f64 = 0.93;
/// How far back the room remembers what it had of a peer's inputs.
const HISTORY: Duration = Duration::from_secs(1);
/// A peer in debt whose inputs have grown this recently is slow, rather than silent.
const STILL_GROWING: Duration = Duration::from_millis(600);

pub(super) enum Participation {
    Playing,
    /// It has answered the stop.
    Stopped,
    Dropped,
}

pub(super) struct EpochPeer<G: Game> {
    pub seat: Seat,
    pub participation: Participation,
    pub inputs: Track<G>,
    /// When it last sent a batch.
    pub heard: Duration,
    /// The seats that it last said hold it up.
    pub missing: Vec<Seat>,
    /// When it may next be sent the room's copy of their inputs.
    pub next_copy: Duration,
    /// Since when its uploads have been far behind.
    pub lagging_since: Option<Duration>,
    /// The peers that have reported something false of it. They get no second guess at its seal.
    pub false_witnesses: Vec<Seat>,
    /// Has taken the inputs before `sealed`.
    sealer: Sealer,
    sealed: Tick,
    /// Where its inputs ended after each recent batch that added some, oldest first.
    history: VecDeque<(Duration, Tick)>,
    /// When a batch of its own last held any. What a witness adds may be old.
    grew: Duration,
    debt: Duration,
}

impl<G: Game> EpochPeer<G> {
    pub fn new(
        seat: Seat,
        secret: Secret,
        start: &EpochStart,
        log: &Log<G>,
        now: Duration,
    ) -> EpochPeer<G> {
        let inputs = start.first_inputs(seat, log);
        EpochPeer {
            seat,
            participation: Participation::Playing,
            history: VecDeque::from([(now, inputs.end())]),
            inputs,
            heard: now,
            missing: Vec::new(),
            next_copy: now,
            lagging_since: None,
            false_witnesses: Vec::new(),
            sealer: Sealer::new(secret, start.epoch),
            sealed: start.tick,
            grew: now,
            debt: Duration::ZERO,
        }
    }

    pub fn is_dropped(&self) -> bool {
        matches!(self.participation, Participation::Dropped)
    }

    /// Adds a batch, and says how many inputs were new. None if it leaves a gap or passes `limit`.
    pub fn upload(&mut self, inputs: &Span<G>, limit: Tick, now: Duration) -> Option<u32> {
        let added = self.add(inputs, limit, now)?;
        self.heard = now;
        if !inputs.runs.is_empty() {
            self.grew = now;
        }
        Some(added)
    }

    /// Adds inputs that another peer says it had from this one. False, and nothing is added, if
    /// they differ from those here, or go further without this peer's seal.
    pub fn add_witnessed(
        &mut self,
        span: &Span<G>,
        seal: Seal,
        limit: Tick,
        now: Duration,
    ) -> bool {
        let end = self.inputs.end();
        let mut witnessed = Track::starting_at(span.from);
        if span.from > end || !witnessed.extend(span, limit) {
            return false;
        }
        let mut in_both = span.from.max(end - COMPARED_TICKS).until(end.min(witnessed.end()));
        if in_both.any(|tick| witnessed.at(tick) != self.inputs.at(tick)) {
            return false;
        }
        for tick in std::mem::replace(&mut self.sealed, end).until(end) {
            self.sealer.push(&self.inputs.at(tick));
        }
        let (mut sealer, mut expected) = (self.sealer.clone(), seal);
        for tick in end.until(witnessed.end()) {
            expected = sealer.push(&witnessed.at(tick));
        }
        seal == expected && self.add(span, limit, now).is_some()
    }

    fn add(&mut self, inputs: &Span<G>, limit: Tick, now: Duration) -> Option<u32> {
        let before = self.inputs.end();
        self.inputs.extend(inputs, limit).then_some(())?;
        let added = self.inputs.end().since(before);
        self.debt = self.debt.saturating_sub(G::TICK * added);
        if added > 0 {
            self.history.push_back((now, self.inputs.end()));
            while self.history.get(1).is_some_and(|next| next.0 + HISTORY < now) {
                self.history.pop_front();
            }
        }
        Some(added)
    }

    /// Where its inputs ended at `time`.
    pub fn end_at(&self, time: Duration) -> Tick {
        let later = self.history.partition_point(|batch| batch.0 <= time);
        self.history[later.saturating_sub(1)].1
    }

    /// This much time has passed in which nothing kept the peer from making inputs.
    pub fn charge(&mut self, elapsed: Duration) {
        self.debt += elapsed.mul_f64(PACE);
    }

    /// How it is failing, if it owes as much as a silence of `patience` would make it.
    pub fn failure(&self, patience: Duration, now: Duration) -> Option<Exit> {
        let grew = now < self.grew + STILL_GROWING;
        (self.debt > patience.mul_f64(PACE)).then_some(if grew { Exit::Slow } else { Exit::Silent })
    }
}
