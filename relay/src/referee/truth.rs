//! The referee's own simulation of the log. It runs outside the room, as a [`Job`], so that frames
//! never wait for it, and it goes on from where it was.

use kickback_protocol::{
    Game, HASH_INTERVAL, Hex64, Log, LogChunk, MAX_CHUNK_TICKS, Simulation, Summary, Tick,
};

/// A stretch of one match's log to simulate. [`Room::take_job`](crate::Room::take_job) gives one
/// out, any thread may [`run`](Job::run) it, and [`Room::return_job`](crate::Room::return_job)
/// takes it back.
pub struct Job<G: Game> {
    pub(crate) match_id: Hex64,
    settings: G::Settings,
    seed: u64,
    /// None until the first job has built it.
    simulation: Option<Box<Simulation<G>>>,
    log: LogChunk<G>,
    /// One for each hashed tick that this job has reached.
    summaries: Vec<Summary<G>>,
}

impl<G: Game> Job<G> {
    /// Simulates to the job's end, or to the first hashed tick at which `go_on` says no. What is left
    /// comes back in the next job.
    pub fn run(&mut self, mut go_on: impl FnMut() -> bool) {
        let simulation = self
            .simulation
            .get_or_insert_with(|| Box::new(Simulation::new(G::new(&self.settings, self.seed))));
        let steps = self.log.steps().expect("a room's own log is well formed");
        for interval in steps.chunks(HASH_INTERVAL as usize) {
            interval.iter().for_each(|step| simulation.step(step));
            self.summaries.push(simulation.summary());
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

enum Whereabouts<G: Game> {
    /// No job has been needed yet, as in any ordinary match.
    Unbuilt,
    /// Boxed, since a state can be large and most rooms never have one.
    Idle(Box<Simulation<G>>),
    /// A job has it.
    Lent,
}

pub(crate) struct Truth<G: Game> {
    match_id: Hex64,
    settings: G::Settings,
    seed: u64,
    simulation: Whereabouts<G>,
    /// One for each hashed tick so far.
    summaries: Vec<Summary<G>>,
    /// How far to simulate.
    wanted: Tick,
}

impl<G: Game> Truth<G> {
    pub fn new(match_id: Hex64, settings: G::Settings, seed: u64) -> Truth<G> {
        let (simulation, summaries, wanted) = (Whereabouts::Unbuilt, Vec::new(), Tick(0));
        Truth { match_id, settings, seed, simulation, summaries, wanted }
    }

    /// The last tick simulated.
    pub fn end(&self) -> Tick {
        Tick(self.summaries.len() as u32 * HASH_INTERVAL)
    }

    /// The state at a hashed tick, if it has been simulated.
    pub fn at(&self, tick: Tick) -> Option<Summary<G>> {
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

    pub fn take_job(&mut self, log: &Log<G>) -> Option<Job<G>> {
        if !self.is_behind() {
            return None;
        }
        let simulation = match std::mem::replace(&mut self.simulation, Whereabouts::Lent) {
            Whereabouts::Lent => return None,
            Whereabouts::Unbuilt => None,
            Whereabouts::Idle(simulation) => Some(simulation),
        };
        let (match_id, settings, seed) = (self.match_id, self.settings.clone(), self.seed);
        let log = log.chunk(self.end(), self.wanted.min(self.end() + MAX_CHUNK_TICKS));
        Some(Job { match_id, settings, seed, simulation, log, summaries: Vec::new() })
    }

    pub fn return_job(&mut self, job: Job<G>) {
        self.summaries.extend(job.summaries);
        self.simulation = job.simulation.map_or(Whereabouts::Unbuilt, Whereabouts::Idle);
    }

    /// Frees the state, which no later ruling will need.
    pub fn retire(&mut self) {
        (self.simulation, self.summaries, self.wanted) =
            (Whereabouts::Unbuilt, Vec::new(), Tick(0));
    }
}
