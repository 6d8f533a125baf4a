//! Following the room's log: fetching it, taking its frames and chunks, and simulating them in time.

use std::time::Duration;

use kickback_protocol::{
    Event, FetchLog, FrameInput, Game, GameExt, LogChunk, MAX_CHUNK_TICKS, Step, Tick,
};

use crate::{
    play::{LocalMatch, Timeline},
    transport::Uplink,
};

/// The most ticks that one update simulates, so that catching up does not hold up the screen.
const TICKS_PER_UPDATE: u32 = 24;
/// A follower further behind the log than this is catching up, and its player is away.
const FAR_BEHIND: u32 = 150;

impl<G: Game> LocalMatch<G> {
    pub fn fetch(&mut self, uplink: &mut Uplink<G>) {
        self.subscribed = false;
        uplink.send(FetchLog { from: self.timeline.logged });
    }

    /// Adds to the log. False if the entries answer an earlier fetch, and do not fit.
    fn merge(&mut self, from: Tick, steps: &[Step<G>], now: Duration) -> bool {
        if self.session().is_some() || !self.timeline.merge(from, steps) {
            return false;
        }
        if self.subscribed {
            self.buffer.arrived(from, now);
        }
        for event in steps.iter().flat_map(|step| &step.events) {
            match *event {
                Event::SeatTaken(seat) if Some(seat) == self.start.player_id => {
                    self.input_clock.get_or_insert_default();
                }
                Event::SeatAbsent(seat, _) | Event::SeatFreed(seat)
                    if Some(seat) == self.start.player_id =>
                {
                    self.input_clock = None;
                }
                _ => {}
            }
        }
        true
    }

    pub fn frame(&mut self, frame: &FrameInput<G>, now: Duration) -> bool {
        let from = frame.frame.first_tick();
        from < G::MAX_TICK && self.merge(from, &frame.steps(&self.timeline.log.step(from - 1)), now)
    }

    pub fn chunk(&mut self, chunk: &LogChunk<G>, uplink: &mut Uplink<G>, now: Duration) -> bool {
        let Some(steps) = chunk.steps() else { return false };
        let had = self.timeline.logged;
        if self.merge(chunk.from, &steps, now) {
            if steps.len() < MAX_CHUNK_TICKS as usize {
                self.subscribed = true;
            } else if chunk.to > had {
                // Two requests that crossed get the same chunk, and only one of them leads on.
                self.fetch(uplink);
            }
        }
        true
    }

    /// Runs the logic clock. Returns whether it is waiting for the log.
    pub fn follow(&mut self, now: Duration) -> bool {
        let available = self.timeline.logged;
        let waiting = self.buffer.advance(available, now);
        self.caught_up &= available.since(self.timeline.tick()) <= FAR_BEHIND;
        if !self.caught_up {
            self.buffer.jump(available, now);
        }
        let due = if self.result.is_some() { available } else { self.buffer.due().min(available) };
        self.simulate_to(due, Some(now));
        let was_caught_up = self.caught_up;
        self.caught_up |=
            self.subscribed && self.timeline.tick() >= due && available.since(due) < FAR_BEHIND;
        waiting && was_caught_up
    }

    /// Simulates toward `end`, and shows it at `shown`.
    pub fn simulate_to(&mut self, end: Tick, shown: Option<Duration>) {
        let from = self.timeline.tick();
        for _ in from.until(end.min(self.timeline.logged).min(from + TICKS_PER_UPDATE)) {
            let previous = self.timeline.latest.clone();
            self.timeline.step(self.caught_up);
            let Timeline { latest, events, .. } = &mut self.timeline;
            // A repair goes through ticks that have been shown already.
            if let Some(now) = shown.filter(|_| latest.tick > self.shown.tick() || !self.caught_up)
            {
                self.shown.show([&previous, latest], events, now);
            }
        }
    }
}
