//! Timing a piece of work many times over.

use std::{fmt, time::Instant};

use serde::Serialize;

/// Each run's microseconds.
#[derive(Default)]
pub struct Timings(Vec<f64>);

/// Microseconds.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Timings {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.0.push(started.elapsed().as_secs_f64() * 1e6);
        result
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    /// There must have been a run.
    pub fn spread(mut self) -> Spread {
        self.0.sort_by(f64::total_cmp);
        let runs = self.0.len();
        Spread {
            mean: self.total() / runs as f64,
            p99: self.0[runs * 99 / 100],
            worst: self.0[runs - 1],
        }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} µs (99th percentile {:.0}, worst {:.0})", self.mean, self.p99, self.worst)
    }
}
