//! A client's confirmed past: its copy of the log, the world at the last confirmed tick, and
//! checkpoints to go back to when the room's log or the others' hashes say that it went wrong.

use std::{collections::VecDeque, sync::Arc};

use kickback_protocol::{
    GameStart, HASH_INTERVAL, Hex64, Log, MatchOver, Name, Seat, Settings, Step, Summary, Tick,
};
use kickback_sim::{View, World};

use crate::stepper::{Fault, Moment, Stepper};

/// Checkpoints are half a second apart; a repair from further back starts at tick 0.
const CHECKPOINTS: usize = 12;
/// The most ticks that a rollback peer simulates in one go to repair itself.
const QUICK_REPAIR_TICKS: u32 = 360;
/// A desync report holds this many ticks: four seconds, which covers the time to notice it.
const REPORTED_TICKS: usize = 240;

/// What a replay is made of.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "records are taken within a frame, not kept")]
pub enum Record {
    /// A match begins, or this client has joined one.
    Start(GameStart),
    /// The next confirmed tick, from 1 on. After a repair the ticks go back, and replace the earlier.
    Tick {
        /// The log entry that led to `view`.
        step: Step,
        /// The world then.
        view: Arc<View>,
        /// Its hash, on every 30th tick.
        hash: Option<Hex64>,
    },
    /// Who plays a seat from this entry of the log on, whenever no bot does. A late joiner gets the
    /// earlier ones before the ticks that they belong to, and gets them again after a reconnect.
    Name {
        /// The entry in which they took the seat.
        tick: Tick,
        /// The seat.
        seat: Seat,
        /// Their name.
        name: Name,
    },
    /// The room found a desync. This is from before any repair.
    Desync {
        /// The first reported tick that differed.
        tick: Tick,
        /// This client's log.
        log: Log,
        /// Its exact worlds of the last few seconds.
        views: Vec<Arc<View>>,
    },
    /// The match has ended, or this client has left it.
    End(Option<MatchOver>),
}

pub(crate) struct Timeline {
    settings: Settings,
    pub log: Log,
    /// The log is the room's up to here. A rollback peer confirms ticks beyond it.
    pub verified: Tick,
    /// At the last confirmed tick, except while a rollback session has the live one.
    pub world: World,
    pub latest: Arc<View>,
    pub stepper: Stepper,
    checkpoints: VecDeque<World>,
    /// One for each hashed tick so far.
    hashes: Vec<Hex64>,
    /// Hashes that the room has not been sent.
    pub unreported: Vec<(Tick, Summary)>,
    /// None unless recording.
    pub records: Option<Vec<Record>>,
    recent: VecDeque<Arc<View>>,
}

impl Timeline {
    pub fn new(start: &GameStart, stepper: Stepper, record: bool) -> Timeline {
        let world = World::new(start.settings());
        Timeline {
            settings: start.settings(),
            log: Log::default(),
            verified: Tick(0),
            latest: Arc::new(world.view()),
            world,
            stepper,
            checkpoints: VecDeque::new(),
            hashes: Vec::new(),
            unreported: Vec::new(),
            records: record.then(|| vec![Record::Start(start.clone())]),
            recent: VecDeque::new(),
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
        self.hashes().rfind(|hash| hash.0 == tick).map(|hash| hash.1)
    }

    /// Takes the room's entries from tick `from`, which win over any of this client's own. False if
    /// they would leave a gap.
    pub fn merge(&mut self, from: Tick, steps: &[Step]) -> bool {
        if from > self.verified {
            return false;
        }
        for step in steps.iter().skip(self.verified.since(from) as usize) {
            if self.verified < self.log.end() && self.log.step(self.verified) != *step {
                self.cut(self.verified);
            }
            if self.verified == self.log.end() {
                self.log.push(step);
            }
            self.verified = self.verified + 1;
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

    /// Goes back to a world from before a desync. `hash` is the right one at the tick `from`.
    pub fn repair(&mut self, from: Tick, hash: Hex64) {
        self.stepper
            .fault
            .take_if(|fault| matches!(*fault, Fault::Flip(tick) if tick <= self.latest.tick));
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
        let mut ticks = self.checkpoints.iter().map(World::tick);
        ticks.rfind(|&tick| sound && tick <= from).unwrap_or_default()
    }

    /// Simulates the next entry of the log.
    pub fn step(&mut self) {
        let step = self.log.step(self.tick());
        let moment = self.stepper.step(&mut self.world, step);
        self.confirm(&moment);
        Self::keep(&mut self.checkpoints, &self.world);
    }

    pub fn confirm(&mut self, moment: &Moment) {
        if self.tick() == self.log.end() {
            self.log.push(&moment.step);
        }
        self.latest = moment.view.clone();
        if let Some(summary) = moment.summary {
            self.hashes.push(summary.hash);
            self.unreported.push((self.tick(), summary));
        }
        if let Some(records) = &mut self.records {
            let hash = moment.summary.map(|summary| summary.hash);
            records.push(Record::Tick {
                step: moment.step.clone(),
                view: moment.view.clone(),
                hash,
            });
            if self.recent.len() == REPORTED_TICKS {
                self.recent.pop_front();
            }
            self.recent.push_back(moment.view.clone());
        }
    }

    /// Offers a world at a confirmed tick as a checkpoint.
    pub fn checkpoint(&mut self, world: &World) {
        Self::keep(&mut self.checkpoints, world);
    }

    pub fn record_desync(&mut self, tick: Tick) {
        if let Some(records) = &mut self.records {
            records.push(Record::Desync {
                tick,
                log: self.log.clone(),
                views: self.recent.iter().cloned().collect(),
            });
        }
    }

    fn keep(checkpoints: &mut VecDeque<World>, world: &World) {
        if world.tick() >= checkpoints.back().map_or(Tick(0), World::tick) + HASH_INTERVAL {
            if checkpoints.len() == CHECKPOINTS {
                checkpoints.pop_front();
            }
            checkpoints.push_back(world.clone());
        }
    }

    /// Goes back to `tick` or earlier.
    fn rewind(&mut self, tick: Tick) {
        self.checkpoints.retain(|world| world.tick() <= tick);
        self.world = self.checkpoints.back().cloned().unwrap_or_else(|| World::new(self.settings));
        self.latest = Arc::new(self.world.view());
        let tick = self.tick();
        self.hashes.truncate((tick.0 / HASH_INTERVAL) as usize);
        self.unreported.retain(|report| report.0 <= tick);
        self.recent.retain(|view| view.tick <= tick);
    }
}
