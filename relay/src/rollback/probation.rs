//! When a player may enter a running rollback match.
//!
//! Each entry and exit freezes the others for a round trip, and a player who stops keeping the pace
//! freezes them for longer. So each exit earns strikes, and the wait for the next entry doubles with
//! every strike. Whoever was dropped must also show that they can keep up, by following the log and
//! reporting its hashes on time.

use std::time::Duration;

use kickback_protocol::{HASH_INTERVAL, Tick};

/// The wait is this, doubled for each strike.
const SHORTEST_WAIT: Duration = Duration::from_millis(250);
/// That makes 32 s.
const MAX_STRIKES: u32 = 7;
/// Each such time in play takes a strike away. Being dropped sooner is a false start.
const GOOD_STINT: Duration = Duration::from_secs(10);
/// A false start, or being slow, leaves a player with at least this many strikes. That makes 8 s.
const GRAVE_STRIKES: u32 = 5;
/// A showing lasts as long as the wait, up to this. The rest of the wait may pass in an outage.
const LONGEST_SHOWING: Duration = Duration::from_secs(8);
/// After a longer gap between two hashes, in ticks, the showing starts again.
const LONGEST_GAP: u32 = 3 * HASH_INTERVAL;
/// A player who waits asks four times a second.
const ASKING: Duration = Duration::from_secs(1);

/// Why a peer left an epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Exit {
    /// It went away, left, or lost its socket, and the room knew at once.
    Known,
    /// It fell silent.
    Silent,
    /// It kept making inputs, but too few.
    Slow,
}

#[derive(Clone, Copy)]
enum ProbationState {
    Playing {
        since: Duration,
        /// It entered a match that was already running.
        interrupted: bool,
    },
    /// Out of play. It only has to wait.
    Waiting { since: Duration },
    /// Out of play. It has sent this many hashes on time in a row.
    Showing { since: Duration, on_time: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Probation {
    state: ProbationState,
    pub strikes: u32,
    /// The last tick whose hash counted toward a showing.
    reported: Tick,
    /// When the player last asked for their seat, and was told to wait.
    asked: Option<Duration>,
}

impl Probation {
    /// For a player who has not played yet, and starts with these strikes.
    pub fn new(strikes: u32, now: Duration) -> Probation {
        let state = match strikes {
            0 => ProbationState::Waiting { since: Duration::ZERO },
            _ => ProbationState::Showing { since: now, on_time: 0 },
        };
        Probation { state, strikes, reported: Tick(0), asked: None }
    }

    pub fn enter(&mut self, interrupted: bool, now: Duration) {
        if !matches!(self.state, ProbationState::Playing { .. }) {
            (self.state, self.asked) = (ProbationState::Playing { since: now, interrupted }, None);
        }
    }

    /// How long the player has been in play.
    pub fn stint(&self, now: Duration) -> Duration {
        match self.state {
            ProbationState::Playing { since, .. } => now - since,
            _ => Duration::ZERO,
        }
    }

    /// Ends a stint, if there is one. Says whether it was a nuisance: short, or ended by a drop.
    pub fn exit(&mut self, exit: Exit, now: Duration) -> bool {
        let ProbationState::Playing { since, interrupted } = self.state else { return false };
        let forgiven = (now - since).div_duration_f32(GOOD_STINT) as u32;
        let false_start = interrupted && forgiven == 0;
        let before = self.strikes.saturating_sub(forgiven);
        let showing = ProbationState::Showing { since: now, on_time: 0 };
        let (strikes, state) = match exit {
            Exit::Known => (before + 1, ProbationState::Waiting { since: now }),
            Exit::Silent if !false_start => (before + 2, showing),
            Exit::Silent | Exit::Slow => ((before + 2).max(GRAVE_STRIKES), showing),
        };
        self.strikes = strikes.min(MAX_STRIKES);
        self.state = state;
        forgiven == 0 || exit != Exit::Known
    }

    /// The player has reported a hash.
    pub fn report(&mut self, tick: Tick, punctual: bool) {
        if let ProbationState::Showing { since, on_time } = self.state
            && tick >= self.reported + HASH_INTERVAL
        {
            let before = if tick <= self.reported + LONGEST_GAP { on_time } else { 0 };
            self.state =
                ProbationState::Showing { since, on_time: if punctual { before + 1 } else { 0 } };
            self.reported = tick;
        }
    }

    /// The player asks for their seat. Says whether they may have it.
    pub fn ask(&mut self, tick_length: Duration, now: Duration) -> bool {
        let wait = SHORTEST_WAIT * 2_u32.pow(self.strikes);
        let served = match self.state {
            ProbationState::Playing { .. } => true,
            ProbationState::Waiting { since } => self.strikes == 0 || now >= since + wait,
            ProbationState::Showing { since, on_time } => {
                now >= since + wait
                    && tick_length * HASH_INTERVAL * on_time >= wait.min(LONGEST_SHOWING)
            }
        };
        self.asked = (!served).then_some(now);
        served
    }

    pub fn is_asking(&self, now: Duration) -> bool {
        self.asked.is_some_and(|asked| now <= asked + ASKING)
    }
}
