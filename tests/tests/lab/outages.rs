//! A player's line goes dead in a match, and comes back while their seat is still kept.

use std::time::{Duration, Instant};

use kickback_tests::lab::Lab;

use crate::duel::Duel;

/// By then the room has surely noticed, and a bot has the seat.
const NOTICED_SECONDS: u64 = 8;

pub fn plays_on(lab: &Lab, mode: &str, seconds: u64) {
    let mut duel = Duel::start(lab, mode, seconds);
    let cut_at = duel.spectator.seen.tick();
    let end = Instant::now() + Duration::from_secs(seconds);
    duel.home.line.cut();
    duel.spectator.wait_until("the end of the outage", |_| Instant::now() >= end);
    duel.home.line.mend();

    assert!(duel.home.line.upward().lost > 0 && duel.home.line.downward().lost > 0);
    if seconds >= NOTICED_SECONDS {
        let by_a_bot = duel.spectator.seen.ticks_without(duel.seat, cut_at);
        assert!(by_a_bot >= 60, "the match did not go on with a bot in the seat");
    }
    duel.assert_recovers();
}
