//! A rate limit in the caller's time.

use std::time::Duration;

/// Remembers until when past spending has used up a rate.
#[derive(Debug, Default)]
pub(crate) struct Allowance {
    paid_until: Duration,
}

impl Allowance {
    /// Spends `amount` of a rate that may be drawn `burst` ahead. False if it is overdrawn.
    pub fn spend(&mut self, amount: u32, per_second: u32, burst: Duration, now: Duration) -> bool {
        let cost = Duration::from_secs(amount.into()) / per_second.max(1);
        self.paid_until = self.paid_until.max(now) + cost;
        self.paid_until <= now + burst
    }
}
