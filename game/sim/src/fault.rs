//! Determinism bugs, planted on purpose to prove that SyncTest finds them. Each is a small rule,
//! a wind that blows on the ball, written in a way that looks harmless.

use std::{
    fmt,
    str::FromStr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use kickback_protocol::ParseError;
use rapier3d::math::Vector;

use crate::{
    dice::{Dice, Stream},
    physics::Physics,
};

/// The wind's push in one tick, in m/s.
const GUST: f32 = 0.01;
/// How fast the wind swings to and fro, in radians a tick.
const GUST_RATE: f32 = 0.1;

/// A kind of bug that makes a restored world differ from the first run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A timer that a snapshot shares rather than copies.
    UnsavedField,
    /// A random number generator that a snapshot shares rather than copies.
    UnsavedRng,
    /// A rule that depends on the order of a `HashMap`.
    UnorderedMap,
}

impl Fault {
    /// Every kind.
    pub const ALL: [Fault; 3] = [Fault::UnsavedField, Fault::UnsavedRng, Fault::UnorderedMap];
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Fault::UnsavedField => "unsaved-field",
            Fault::UnsavedRng => "unsaved-rng",
            Fault::UnorderedMap => "unordered-map",
        })
    }
}

impl FromStr for Fault {
    type Err = ParseError;
    fn from_str(text: &str) -> Result<Fault, ParseError> {
        let names = Fault::ALL.map(|fault| fault.to_string());
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
        let unknown = || ParseError(format!("the faults are: {}", names.join(", ")));
        found.map(|index| Fault::ALL[index]).ok_or_else(unknown)
    }
}

/// A fault's state. Cloning an `Arc` is the bug: a restore does not take its contents back.
#[derive(Clone)]
pub enum Planted {
    Timer(Arc<AtomicU32>),
    Rng(Arc<Mutex<Dice>>),
    Map,
}

impl Planted {
    pub fn new(fault: Fault) -> Planted {
        match fault {
            Fault::UnsavedField => Planted::Timer(Arc::default()),
            Fault::UnsavedRng => Planted::Rng(Arc::new(Mutex::new(Dice::new(0, Stream::Fault)))),
            Fault::UnorderedMap => Planted::Map,
        }
    }

    pub fn act(&self, physics: &mut Physics) {
        let wind = match self {
            Planted::Timer(timer) => {
                let ticks = timer.fetch_add(1, Ordering::Relaxed);
                Vector::Z * libm::sinf(ticks as f32 * GUST_RATE)
            }
            Planted::Rng(dice) => Vector::Z * dice.lock().expect("no roll panics").within(1.0),
            Planted::Map => {
                #[expect(clippy::disallowed_types, reason = "this is the planted bug")]
                let bodies: std::collections::HashMap<_, _> =
                    physics.states().enumerate().collect();
                let first = bodies.values().next().map(|body| Vector::from(body.pose.position));
                (first.unwrap_or_default() - physics.body(0).translation()).normalize_or_zero()
            }
        };
        let ball = physics.body_mut(0);
        ball.set_linvel(ball.linvel() + wind * GUST, ball.is_enabled());
    }
}
