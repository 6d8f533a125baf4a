//! One player in one epoch, as the room sees them: their inputs, and whether they keep the pace.
//!
//! The pace is the room's own clock, so no player's claims can make another look slow. A peer runs
//! up a *debt* of ticks while it makes fewer inputs than the clock asks for, unless it has reached
//! the end of its prediction window and so is waiting for someone else.

use std::{collections::VecDeque, time::Duration};

use kickback_protocol::{
    EpochReport, EpochStart, Log, MAX_TICK, Seal, Sealer, Seat, Secret, Span, TICK, Tick, Track,
};

use super::probation::Exit;

/// The share of the clock's ticks that a peer must make. Levelling slows an honest one by up to 5%.
const PACE: f64 = 0.93;
/// How far back the room remembers what it had of a peer's inputs.
const HISTORY: Duration = Duration::from_secs(1);
/// A peer in debt whose inputs have grown this recently is slow, rather than silent.
const STILL_GROWING: Duration = Duration::from_millis(600);

pub(super) enum Part {
    Playing,
    /// It has answered the stop.
    Stopped(EpochReport),
    Dropped,
}

pub(super) struct Peer {
    pub seat: Seat,
    pub part: Part,
    pub inputs: Track,
    /// When it last sent a batch.
    pub heard: Duration,
    /// The seats that it last said hold it up.
    pub missing: Vec<Seat>,
    /// When it may next be sent the room's copy of their inputs.
    pub next_copy: Duration,
    /// Since when its uploads have been far behind.
    pub lagging_since: Option<Duration>,
    sealer: Sealer,
    start: Tick,
    /// Where its inputs ended after each recent batch that added some, oldest first.
    history: VecDeque<(Duration, Tick)>,
    debt: Duration,
}

impl Peer {
    pub fn new(seat: Seat, secret: Secret, start: &EpochStart, log: &Log, now: Duration) -> Peer {
        let inputs = start.first_inputs(seat, log);
        Peer {
            seat,
            part: Part::Playing,
            history: VecDeque::from([(now, inputs.end())]),
            inputs,
            heard: now,
            missing: Vec::new(),
            next_copy: now,
            lagging_since: None,
            sealer: Sealer::new(secret, start.epoch),
            start: start.tick,
            debt: Duration::ZERO,
        }
    }

    pub fn is_dropped(&self) -> bool {
        matches!(self.part, Part::Dropped)
    }

    /// Adds a batch, and says how many inputs were new. None if it leaves a gap or passes `limit`.
    pub fn upload(&mut self, inputs: &Span, limit: Tick, now: Duration) -> Option<u32> {
        let before = self.inputs.end();
        self.inputs.extend(inputs, limit).then_some(())?;
        let added = self.inputs.end().since(before);
        self.heard = now;
        self.debt = self.debt.saturating_sub(TICK * added);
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
        let grew = self.history.back().is_some_and(|batch| now < batch.0 + STILL_GROWING);
        (self.debt > patience.mul_f64(PACE)).then_some(if grew { Exit::Slow } else { Exit::Silent })
    }

    /// Adds inputs that another peer had from this one, if they carry this one's seal.
    pub fn add_witnessed(&mut self, span: &Span, seal: Seal) {
        let mut inputs = self.inputs.clone();
        if !inputs.extend(span, MAX_TICK) || inputs.end() == self.inputs.end() {
            return;
        }
        let (mut sealer, mut expected) = (self.sealer.clone(), None);
        for tick in self.start.until(inputs.end()) {
            expected = Some(sealer.push(inputs.at(tick)));
        }
        if expected == Some(seal) {
            self.inputs = inputs;
        }
    }
}
