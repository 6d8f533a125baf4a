//! A client's confirmed past: its copy of the log, the state at the last confirmed tick, and
//! checkpoints to go back to when the room's log or the others' hashes say that it went wrong.

use std::{collections::VecDeque, sync::Arc};

use kickback_protocol::{Game, HASH_INTERVAL, Hex64, Log, Save, Simulation, Step, Summary, Tick};

use super::{Moment, Stepper, stepper::Probes};
use crate::{ClientEvent, event::Events};

/// Checkpoints are `HASH_INTERVAL` ticks apart; a repair from further back starts at tick 0.
const CHECKPOINTS: usize = 12;
/// The most ticks that a rollback peer simulates in one go to repair itself.
const QUICK_REPAIR_TICKS: u32 = 360;

/// Makes the game as it is at tick 0 of this match.
pub(crate) type Rebuild<G> = Box<dyn Fn() -> G + Send>;

pub(crate) struct Timeline<G: Game> {
    rebuild: Rebuild<G>,
    pub log: Log<G>,
    /// The log is the room's up to here. A rollback peer confirms ticks beyond it.
    pub logged: Tick,
    /// The game is at the last confirmed tick, except while a rollback session runs it ahead.
    pub stepper: Stepper<G>,
    /// The last confirmed tick.
    pub latest: Arc<Moment<G>>,
    checkpoints: VecDeque<Save<G>>,
    /// One for each hashed tick so far.
    pub hashes: Vec<Hex64>,
    /// Hashes that the room has not been sent.
    pub unreported: Vec<(Tick, Summary<G>)>,
    /// What has happened in the match since the client last collected it.
    pub events: Events<G>,
}

impl<G: Game> Timeline<G> {
    pub fn new(rebuild: Rebuild<G>, probes: Probes<G>, tick_events: bool) -> Self {
        let stepper = Stepper { simulation: Simulation::new(rebuild()), probes };
        Timeline {
            rebuild,
            log: Log::default(),
            logged: Tick(0),
            latest: stepper.present(),
            stepper,
            checkpoints: VecDeque::new(),
            hashes: Vec::new(),
            unreported: Vec::new(),
            events: Events::new(tick_events),
        }
    }

    /// The last confirmed tick.
    pub fn tick(&self) -> Tick {
        self.latest.tick
    }

    pub fn hashes(&self) -> impl DoubleEndedIterator<Item = (Tick, Hex64)> {
        self.hashes
            .iter()
            .enumerate()
            .map(|(index, &hash)| (Tick((index as u32 + 1) * HASH_INTERVAL), hash))
    }

    pub fn hash_at(&self, tick: Tick) -> Option<Hex64> {
        let index = tick.is_hashed().then(|| tick.0 / HASH_INTERVAL - 1)?;
        self.hashes.get(index as usize).copied()
    }

    /// Takes the room's entries from tick `from`, which win over any of this client's own. False if
    /// they would leave a gap.
    pub fn merge(&mut self, from: Tick, steps: &[Step<G>]) -> bool {
        if from > self.logged {
            return false;
        }
        for step in steps.iter().skip(self.logged.since(from) as usize) {
            if self.logged < self.log.end() && self.log.step(self.logged) != *step {
                self.cut(self.logged);
            }
            if self.logged == self.log.end() {
                self.log.push(step);
            }
            self.logged = self.logged + 1;
        }
        true
    }

    /// Forgets the log from `end` on, and whatever came of it.
    pub fn cut(&mut self, end: Tick) {
        self.log.truncate(end);
        if self.tick() > end {
            self.rewind(end);
        }
    }

    /// Goes back to a state from before a desync. `hash` is the right one at the tick `from`.
    pub fn repair(&mut self, from: Tick, hash: Hex64) {
        self.stepper.probes.planted.take_if(|planted| planted.is_cured_at(self.latest.tick));
        self.rewind(self.repair_start(from, hash));
    }

    /// Whether that repair, and simulating on to `end`, takes no more than a moment.
    pub fn can_repair_quickly(&self, from: Tick, hash: Hex64, end: Tick) -> bool {
        let sound = from == Tick(0) || self.hash_at(from) == Some(hash);
        sound && end.since(self.repair_start(from, hash)) <= QUICK_REPAIR_TICKS
    }

    /// The last checkpoint that is known to be right, or tick 0.
    fn repair_start(&self, from: Tick, hash: Hex64) -> Tick {
        let sound = self.hash_at(from) == Some(hash);
        let mut ticks = self.checkpoints.iter().map(|save| save.tick);
        ticks.rfind(|&tick| sound && tick <= from).unwrap_or_default()
    }

    /// Simulates the next entry of the log. It is `live` if the player sees it happen.
    pub fn step(&mut self, live: bool) {
        let moment = self.stepper.step(self.log.step(self.tick()));
        self.confirm(&moment, live);
        if self.wants_checkpoint(self.tick()) {
            let save = self.stepper.simulation.save();
            self.add_checkpoint(save);
        }
    }

    pub fn confirm(&mut self, moment: &Arc<Moment<G>>, live: bool) {
        if self.tick() == self.log.end() {
            self.log.push(&moment.step);
        }
        self.latest = moment.clone();
        if let Some(summary) = moment.summary {
            self.hashes.push(summary.hash);
            self.unreported.push((self.tick(), summary));
        }
        self.events.push_for_tick(|| ClientEvent::Confirmed { moment: moment.clone(), live });
    }

    /// Offers a save of a confirmed tick as a checkpoint.
    pub fn checkpoint(&mut self, save: &Save<G>) {
        if self.wants_checkpoint(save.tick) {
            self.add_checkpoint(save.clone());
        }
    }

    fn wants_checkpoint(&self, tick: Tick) -> bool {
        tick >= self.checkpoints.back().map_or(Tick(0), |last| last.tick) + HASH_INTERVAL
    }

    fn add_checkpoint(&mut self, save: Save<G>) {
        if self.checkpoints.len() == CHECKPOINTS {
            self.checkpoints.pop_front();
        }
        self.checkpoints.push_back(save);
    }

    /// Goes back to `tick` or earlier.
    fn rewind(&mut self, tick: Tick) {
        self.checkpoints.retain(|save| save.tick <= tick);
        match self.checkpoints.back() {
            Some(save) => self.stepper.simulation.load(save.clone()),
            None => self.stepper.simulation = Simulation::new((self.rebuild)()),
        }
        self.latest = self.stepper.present();
        let tick = self.tick();
        self.hashes.truncate((tick.0 / HASH_INTERVAL) as usize);
        self.unreported.retain(|report| report.0 <= tick);
    }
}
