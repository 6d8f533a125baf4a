//! The threads on which rooms' referees simulate.
//!
//! They are few and yield to everything else, so frames never wait for them. A room has one job out
//! at most, so the queue needs no bound of its own, and nothing is refused when it is long.

use std::{
    io,
    time::{Duration, Instant},
};

use kickback_protocol::Game;
use kickback_relay::Job;
use thread_priority::{ThreadPriority, set_current_thread_priority};
use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

/// After this long a job goes to the back of the queue, so that a costly match delays no cheap one.
const TURN: Duration = Duration::from_millis(20);
/// On a scale from 0 to 99, where other threads have 50. On Linux that is a niceness of 9.
const PRIORITY: u8 = 25;

/// Starts its threads when there is work, and ends them when there has been none for a while.
pub struct Pool(Option<Runtime>);

impl Pool {
    pub fn new(threads: usize) -> io::Result<Pool> {
        let priority =
            ThreadPriority::Crossplatform(PRIORITY.try_into().map_err(io::Error::other)?);
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(threads)
            .thread_name("referee")
            // A server that was itself started with a lower priority keeps that.
            .on_thread_start(move || _ = set_current_thread_priority(priority))
            .build()?;
        Ok(Pool(Some(runtime)))
    }

    /// Gives the job one turn.
    pub fn run<G: Game>(&self, mut job: Job<G>) -> JoinHandle<Job<G>> {
        let runtime = self.0.as_ref().expect("it is taken only on drop");
        runtime.spawn_blocking(move || {
            let started = Instant::now();
            job.run(|| started.elapsed() < TURN);
            job
        })
    }
}

impl Drop for Pool {
    /// A runtime would wait for its threads, which tokio forbids inside another runtime.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
