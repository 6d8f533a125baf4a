//! The logic clock of a client that follows the room's log, and the jitter buffer that feeds it.
//!
//! Each arrival gives a *transit*: this client's time minus the match time of what arrived. The
//! clock aims to run as late as nearly all recent transits, so the buffer is as deep as the link's
//! jitter and no deeper.

use std::{collections::VecDeque, marker::PhantomData, time::Duration};

use kickback_protocol::{Game, GameExt, Tick};

/// How long an arrival counts.
const MEMORY: Duration = Duration::from_secs(3);
/// The share of arrivals that the buffer should cover.
const COVERED: f64 = 0.95;
/// On top of that, in ticks.
const MARGIN: f64 = 0.3;
/// The deepest buffer, in ticks. Past it, a stall is better than the lag.
const MAX_BUFFER: f64 = 18.0;
/// Up to this error in ticks, the clock's rate changes too little to see.
const UNSEEN_ERROR: f64 = 4.0;
const UNSEEN_RATE: f64 = 0.04;
/// After a longer gap between updates, early arrivals were held up here and not by the link.
const OWN_HICCUP: Duration = Duration::from_millis(50);

pub(crate) fn in_ticks<G: Game>(time: Duration) -> f64 {
    time.div_duration_f64(G::TICK)
}

pub(crate) struct JitterBuffer<G: Game> {
    transits: VecDeque<(Duration, f64)>,
    arrivals: Vec<f64>,
    /// The shortest recent transit, and the one that the clock aims at.
    pub quickest: f64,
    pub offset: f64,
    /// In ticks: tick `t` is simulated when this reaches `t`, and fully shown at `t + 1`.
    pub position: f64,
    updated: Duration,
    game: PhantomData<fn(G)>,
}

impl<G: Game> JitterBuffer<G> {
    /// A clock that expects tick `from` at `at`.
    pub fn new(from: Tick, at: Duration, now: Duration) -> JitterBuffer<G> {
        let transit = in_ticks::<G>(at) - f64::from(from.0);
        let position = in_ticks::<G>(now) - transit;
        let (transits, arrivals) = Default::default();
        JitterBuffer {
            transits,
            arrivals,
            quickest: transit,
            offset: transit,
            position,
            updated: now,
            game: PhantomData,
        }
    }

    /// The log from `tick` on has just arrived.
    pub fn arrived(&mut self, tick: Tick, now: Duration) {
        self.arrivals.push(in_ticks::<G>(now) - f64::from(tick.0));
    }

    /// Moves the clock, but not past `available`. Returns whether that held it back.
    pub fn advance(&mut self, available: Tick, now: Duration) -> bool {
        let elapsed = now - std::mem::replace(&mut self.updated, now);
        self.learn(elapsed, now);
        let elapsed = in_ticks::<G>(elapsed);
        let error = in_ticks::<G>(now) - self.offset - (self.position + elapsed);
        let gentle = (error * 0.02).clamp(-UNSEEN_RATE, UNSEEN_RATE);
        let urgent = (error - error.clamp(-UNSEEN_ERROR, UNSEEN_ERROR)) * 0.1;
        let correction = (elapsed * (gentle + urgent).max(-0.25)).clamp(-error.abs(), error.abs());
        let wanted = self.position + elapsed + correction;
        self.position = wanted.min(available.0.into());
        wanted > self.position
    }

    /// Puts the clock where it aims to be, after catching up.
    pub fn jump(&mut self, available: Tick, now: Duration) {
        self.position = (in_ticks::<G>(now) - self.offset).min(available.0.into());
    }

    /// The tick that the state should have reached.
    pub fn due(&self) -> Tick {
        Tick((self.position + 1.0) as u32)
    }

    fn learn(&mut self, elapsed: Duration, now: Duration) {
        if self.arrivals.is_empty() {
            return;
        }
        let skipped = if elapsed > OWN_HICCUP { self.arrivals.len() - 1 } else { 0 };
        self.transits.extend(self.arrivals.drain(..).skip(skipped).map(|transit| (now, transit)));
        self.transits.retain(|transit| transit.0 + MEMORY > now);
        let mut sorted: Vec<f64> = self.transits.iter().map(|transit| transit.1).collect();
        sorted.sort_by(f64::total_cmp);
        self.quickest = sorted[0];
        let covering = sorted[(sorted.len() as f64 * COVERED) as usize];
        self.offset = (covering + MARGIN).min(self.quickest + MAX_BUFFER);
    }
}
