//! A rollback player's side of an epoch change: stop, report, reach the cut, and start again.

use std::time::Duration;

use kickback_protocol::{
    COMPARED_TICKS, EpochReport, EpochStart, EpochStop, Game, GameExt, InputLatch, Seat,
};

use super::PeerSession;
use crate::{
    lockstep::JitterBuffer,
    play::{LocalMatch, TickSource},
    transport::Uplink,
};

impl<G: Game> LocalMatch<G> {
    pub fn stop_session(&mut self) {
        self.source = match std::mem::replace(&mut self.source, TickSource::Log) {
            TickSource::Session(session) => {
                TickSource::Frozen(Some(session.stop(&mut self.timeline)))
            }
            other => other,
        };
    }

    pub fn stop_epoch(&mut self, stop: &EpochStop, uplink: &mut Uplink<G>, now: Duration) {
        if let Some(session) = self.session_mut() {
            session.upload(uplink, now);
        }
        self.stop_session();
        if let TickSource::Joining(_) = self.source {
            self.source = TickSource::Frozen(None);
        }
        // The room also compares what this peer has confirmed but not yet had checked.
        let from = self.timeline.logged.clamp(stop.log_end - COMPARED_TICKS, stop.log_end);
        match &self.source {
            TickSource::Frozen(Some(stopped)) => uplink.send(stopped.report(from)),
            _ => uplink.send(EpochReport { epoch: stop.epoch, ..EpochReport::default() }),
        }
        self.fetch(uplink);
    }

    pub fn start_epoch(
        &mut self,
        start: EpochStart,
        latch: &mut InputLatch<G>,
        now: Duration,
    ) -> bool {
        if !start.seats.is_sorted_by(|a, b| a < b) || start.tick > G::MAX_TICK {
            return false;
        }
        self.stop_session();
        self.links.admit(&start.seats);
        let playing = self.start.player_id.is_some_and(|seat| start.seats.contains(&seat));
        let tick = start.tick;
        match std::mem::replace(
            &mut self.source,
            if playing { TickSource::Joining(start) } else { TickSource::Log },
        ) {
            // The entry before the new epoch is the room's own, with the changes of seat.
            TickSource::Frozen(Some(stopped)) if playing => stopped.return_presses(tick - 1, latch),
            TickSource::Frozen(_) if !playing => self.caught_up = false,
            _ => {}
        }
        self.buffer = JitterBuffer::new(tick, now + G::FRAME * 4, now);
        true
    }

    pub fn join_epoch(&mut self, start: &EpochStart, seat: Option<Seat>, now: Duration) {
        self.simulate_to(start.tick, None);
        if self.timeline.logged < start.tick {
            return;
        }
        self.timeline.cut(start.tick);
        self.timeline.logged = start.tick;
        if self.timeline.tick() == start.tick {
            let handle = start.seats.iter().position(|&other| Some(other) == seat);
            let secret = self.start.token.map(|token| token.secret).unwrap_or_default();
            let session = handle.map(|handle| {
                Box::new(PeerSession::new(start, handle, secret, &mut self.timeline, now))
            });
            (self.source, self.caught_up) =
                (session.map_or(TickSource::Log, TickSource::Session), true);
            self.links.resume(now);
        }
    }
}
