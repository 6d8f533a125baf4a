//! Waiting for a condition, for a bounded time.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

/// Nothing that a test waits for takes this long, even on a slow machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until `holds` says yes. It fails the test if that never happens.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        sleep(Duration::from_millis(10));
    }
}
