//! The one place where a client steps its world, in either mode.

use std::{str::FromStr, sync::Arc};

use kickback_protocol::{ParseError, Step, Summary, Tick};
use kickback_sim::{View, World};
use web_time::Instant;

/// A desync to plant, for trying out the repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The world is corrupted at this tick, until the first repair: a bit flip.
    Flip(Tick),
    /// It is corrupted whenever this tick is simulated: a platform bug.
    Drift(Tick),
}

impl FromStr for Fault {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Fault, ParseError> {
        let text = text.trim().to_ascii_lowercase();
        match text.split_once('@').map(|(name, tick)| (name, tick.parse())) {
            Some(("flip", Ok(tick @ 1..))) => Ok(Fault::Flip(Tick(tick))),
            Some(("drift", Ok(tick @ 1..))) => Ok(Fault::Drift(Tick(tick))),
            _ => Err(ParseError("use flip@TICK or drift@TICK, with a tick from 1".into())),
        }
    }
}

/// One simulated tick, kept until it is confirmed or undone.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub step: Step,
    pub view: Arc<View>,
    /// On the ticks whose hash is reported.
    pub summary: Option<Summary>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stepper {
    pub fault: Option<Fault>,
    /// The running average of a step's cost. None in virtual time, where runs must repeat exactly.
    pub cost_us: Option<f32>,
}

impl Stepper {
    /// Steps through a tick that has been seen before.
    pub fn repeat(&self, world: &mut World, step: &Step) {
        world.step(step);
        if matches!(self.fault, Some(Fault::Flip(tick) | Fault::Drift(tick)) if tick == world.tick())
        {
            world.corrupt();
        }
    }

    pub fn step(&mut self, world: &mut World, step: Step) -> Moment {
        let started = self.cost_us.map(|cost| (cost, Instant::now()));
        self.repeat(world, &step);
        self.cost_us =
            started.map(|(cost, at)| cost + (at.elapsed().as_secs_f32() * 1e6 - cost) * 0.02);
        let summary = world.tick().is_hashed().then(|| world.summary());
        Moment { step, view: Arc::new(world.view()), summary }
    }
}
