//! Picks an epoch's input delay and prediction window, to suit its slowest link and machine.

use kickback_protocol::{Game, MAX_DELAY, MAX_WINDOW, Seat};

use crate::roster::Roster;

/// What one rollback may cost, in microseconds.
const BUDGET_US: u32 = 16_000;
/// Deeper predictions than this look jumpy, so input delay covers the rest of the way.
const COMFORTABLE_DEPTH: u32 = 7;
/// Room in the window for jitter and loss.
const SLACK: u32 = 12;

/// All in ticks.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Timing {
    pub delay: u8,
    pub window: u8,
    /// What an input takes to reach the furthest peer.
    one_way: u32,
}

impl Timing {
    pub fn measure<G: Game>(seats: impl Iterator<Item = Seat> + Clone, roster: &Roster) -> Timing {
        let pings = seats.filter_map(|seat| Some(&roster.get(seat)?.ping));
        // Until peers have measured each other, the round trip to the room stands in.
        let rtts = pings
            .clone()
            .map(|ping| if ping.peer_rtt_ms > 0 { ping.peer_rtt_ms } else { ping.rtt_ms });
        let one_way = u32::from(rtts.max().unwrap_or(0)) * G::TICKS_PER_SECOND / 2000;
        // Inputs may have to come through the room, whatever a peer makes of the direct link.
        let to_room = pings.clone().map(|ping| u32::from(ping.rtt_ms)).max().unwrap_or(0);
        let longest_way = one_way.max(to_room * G::TICKS_PER_SECOND / 1000);
        let step_us = pings.map(|ping| u32::from(ping.step_us)).max().unwrap_or(0);
        let affordable = BUDGET_US / step_us.max(1);

        // One tick is hardly felt and takes the edge off every correction. A LAN needs not even that.
        let delay =
            one_way.saturating_sub(COMFORTABLE_DEPTH.min(affordable / 2)).max(one_way.min(1));
        let window = affordable.max(longest_way + SLACK).min(MAX_WINDOW.into());
        Timing { delay: delay.min(MAX_DELAY.into()) as u8, window: window as u8, one_way }
    }

    /// Whether the links now leave so little of the window that `better` is worth a new epoch.
    pub fn is_outgrown(self, better: Timing) -> bool {
        better.one_way + SLACK * 2 / 3 > self.reach() && better.reach() >= self.reach() + 3
    }

    /// Whichever of the two covers the longer way.
    pub fn longer(self, other: Timing) -> Timing {
        std::cmp::max_by_key(self, other, |timing| timing.reach())
    }

    /// How far a peer's inputs can be ahead of those that it has from the others.
    pub fn reach(self) -> u32 {
        u32::from(self.delay + self.window)
    }
}
