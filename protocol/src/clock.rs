//! The two units of match time: the simulation's tick and the lockstep frame.

use std::{fmt, ops};

use serde::{Deserialize, Serialize};

/// Players report a hash every this many ticks.
pub const HASH_INTERVAL: u32 = 30;

/// A count of simulation steps. Entry `t` of the log takes the state from tick `t` to `t + 1`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u32);

impl Tick {
    /// The ticks from this one up to, but not including, `end`.
    pub fn until(self, end: Tick) -> impl DoubleEndedIterator<Item = Tick> {
        (self.0..end.0).map(Tick)
    }

    /// How far this tick is past `earlier`, or zero if it is not.
    pub fn since(self, earlier: Tick) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// Whether players report the hash of the state at this tick.
    pub fn is_hashed(self) -> bool {
        self.0 > 0 && self.0.is_multiple_of(HASH_INTERVAL)
    }
}

// Ticks come off the wire, so arithmetic on them saturates.
impl ops::Add<u32> for Tick {
    type Output = Tick;
    fn add(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl ops::Sub<u32> for Tick {
    type Output = Tick;
    fn sub(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A lockstep frame: ticks `2f` and `2f + 1`, which share one input.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Frame(pub u32);

impl Frame {
    /// The frame that `tick` belongs to.
    pub fn of(tick: Tick) -> Frame {
        Frame(tick.0 / 2)
    }

    /// The tick that takes this frame's presses and events.
    pub fn first_tick(self) -> Tick {
        Tick(self.0.saturating_mul(2))
    }
}
