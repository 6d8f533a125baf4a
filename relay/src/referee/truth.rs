//! The referee's own simulation of the log. It runs outside the room, as a [`Job`], so that frames
//! never wait for it, and it goes on from where it was.

use kickback_protocol::{
    HASH_INTERVAL, Hex64, Log, LogChunk, MAX_CHUNK_TICKS, Rules, Settings, Simulation, Summary,
    Tick,
};

/// A stretch of one match's log to simulate. [`Room::take_job`](crate::Room::take_job) gives one
/// out, any thread may [`run`](Job::run) it, and [`Room::return_job`](crate::Room::return_job)
/// takes it back.
pub struct Job {
    pub(crate) match_id: Hex64,
    rules: Rules,
    settings: Settings,
    /// None until the first job has built it.
    world: Option<Box<dyn Simulation>>,
    log: LogChunk,
    /// One for each hashed tick that this job has reached.
    summaries: Vec<Summary>,
}

impl Job {
    /// Simulates to the job's end, or to the first hashed tick at which `go_on` says no. What is left
    /// comes back in the next job.
    pub fn run(&mut self, mut go_on: impl FnMut() -> bool) {
        let world = self.world.get_or_insert_with(|| (self.rules.start)(self.settings));
        let steps = self.log.steps().expect("a room's own log is well formed");
        for interval in steps.chunks(HASH_INTERVAL as usize) {
            interval.iter().for_each(|step| world.step(step));
            self.summaries.push(world.summary());
            if !go_on() {
                break;
            }
        }
    }

    /// How many ticks it has simulated.
    pub fn ticks(&self) -> u32 {
        self.summaries.len() as u32 * HASH_INTERVAL
    }
}

enum World {
    /// No job has been needed yet, as in any ordinary match.
    Unbuilt,
    Idle(Box<dyn Simulation>),
    /// A job has it.
    Lent,
}

pub(super) struct Truth {
    match_id: Hex64,
    rules: Rules,
    settings: Settings,
    world: World,
    /// One for each hashed tick so far.
    summaries: Vec<Summary>,
    /// How far to simulate.
    wanted: Tick,
}

impl Truth {
    pub fn new(match_id: Hex64, rules: Rules, settings: Settings) -> Truth {
        let (world, summaries, wanted) = (World::Unbuilt, Vec::new(), Tick(0));
        Truth { match_id, rules, settings, world, summaries, wanted }
    }

    /// The last tick simulated.
    pub fn end(&self) -> Tick {
        Tick(self.summaries.len() as u32 * HASH_INTERVAL)
    }

    /// The world at a hashed tick, if it has been simulated.
    pub fn at(&self, tick: Tick) -> Option<Summary> {
        let index = (tick.0 / HASH_INTERVAL).checked_sub(1)?;
        self.summaries.get(index as usize).copied()
    }

    /// Asks for the simulation to reach a hashed tick of the log.
    pub fn want(&mut self, tick: Tick) {
        self.wanted = self.wanted.max(tick);
    }

    pub fn is_behind(&self) -> bool {
        self.end() < self.wanted
    }

    pub fn take_job(&mut self, log: &Log) -> Option<Job> {
        if !self.is_behind() {
            return None;
        }
        let world = match std::mem::replace(&mut self.world, World::Lent) {
            World::Lent => return None,
            World::Unbuilt => None,
            World::Idle(world) => Some(world),
        };
        let Truth { match_id, rules, settings, .. } = *self;
        let log = log.chunk(self.end(), self.wanted.min(self.end() + MAX_CHUNK_TICKS));
        Some(Job { match_id, rules, settings, world, log, summaries: Vec::new() })
    }

    pub fn return_job(&mut self, job: Job) {
        self.summaries.extend(job.summaries);
        self.world = job.world.map_or(World::Unbuilt, World::Idle);
    }

    /// Frees the world, which no later ruling will need.
    pub fn retire(&mut self) {
        (self.world, self.summaries, self.wanted) = (World::Unbuilt, Vec::new(), Tick(0));
    }
}
