//! The one place where a client steps its game, in either mode.

use std::sync::Arc;

use derive_where::derive_where;
use kickback_protocol::{Game, GameExt, Simulation, Step, Summary, Tick};
use web_time::Instant;

use crate::testing::PlantedDesync;

/// The weight of one step in the running average of their cost.
const SMOOTHING: f32 = 0.02;

/// One simulated tick.
pub struct Moment<G: Game> {
    /// The number of ticks simulated.
    pub tick: Tick,
    /// The entry of the log that led here, or the prediction of it.
    pub step: Step<G>,
    /// The state, as it is drawn.
    pub view: Arc<G::View>,
    /// How the match stands.
    pub score: G::Score,
    /// Whether the match has ended.
    pub over: bool,
    /// What the room is told, on the ticks whose hash is reported.
    pub summary: Option<Summary<G>>,
}

/// What a client's stepping keeps from one match to the next.
#[derive_where(Clone, Default)]
pub(crate) struct Probes<G: Game> {
    /// The running average of a step's cost. None in virtual time, where runs must repeat exactly.
    pub cost_us: Option<f32>,
    pub planted: Option<PlantedDesync<G>>,
}

pub(crate) struct Stepper<G: Game> {
    pub simulation: Simulation<G>,
    pub probes: Probes<G>,
}

impl<G: Game> Stepper<G> {
    pub fn tick(&self) -> Tick {
        self.simulation.tick()
    }

    /// Steps through a tick that has been seen before.
    pub fn repeat(&mut self, step: &Step<G>) {
        self.simulation.step(step);
        if let Some(planted) = &self.probes.planted {
            planted.strike(&mut self.simulation);
        }
    }

    pub fn step(&mut self, step: Step<G>) -> Arc<Moment<G>> {
        let started = self.probes.cost_us.map(|cost| (cost, Instant::now()));
        self.repeat(&step);
        self.probes.cost_us =
            started.map(|(cost, at)| cost + (at.elapsed().as_secs_f32() * 1e6 - cost) * SMOOTHING);
        let summary = self.tick().is_hashed().then(|| self.simulation.summary());
        self.moment(step, summary)
    }

    /// The present tick, when no step has just led to it.
    pub fn present(&self) -> Arc<Moment<G>> {
        self.moment(Step::default(), None)
    }

    fn moment(&self, step: Step<G>, summary: Option<Summary<G>>) -> Arc<Moment<G>> {
        let (tick, game) = (self.tick(), &self.simulation.game);
        let over = game.is_over() || tick >= G::MAX_TICK;
        Arc::new(Moment {
            tick,
            step,
            view: Arc::new(game.view()),
            score: game.score(),
            over,
            summary,
        })
    }
}
