//! What a client does when the room says that its world is wrong. It repairs alone: nobody else
//! stops for it.

use kickback_protocol::{Desync, Hex64, LogChunk, MAX_CHUNK_TICKS, Mode, Remedy, Seat};

use super::{Game, Source};
use crate::uplink::Uplink;

impl Game {
    pub(super) fn desync(&mut self, desync: &Desync, uplink: &mut Uplink) {
        self.start.round = desync.round;
        if desync.remedy == Remedy::Restart {
            self.tally.restarts += 1;
            return;
        }
        self.tally.desyncs += 1;
        self.timeline.record_desync(desync.tick);
        let Remedy::Repair { from, hash } = desync.remedy else { return };
        self.report_after = from;
        if let Some(log) = desync.log.as_ref().filter(|_| self.session().is_some()) {
            self.distrust_liars(log);
        }
        if desync.log.as_ref().is_some_and(|log| self.repair_in_epoch(log, hash)) {
            return;
        }

        let was_playing = self.session().is_some();
        self.stop_session();
        self.timeline.repair(from, hash);
        if self.start.mode == Mode::Rollback {
            // A peer may have sent this client other inputs than it sent the room.
            self.timeline.verified = self.timeline.verified.min(self.timeline.tick());
            self.fetch(uplink);
        }
        if was_playing {
            // The others would have to wait too long, so a bot plays while this client catches up.
            (self.source, self.input_clock, self.caught_up) = (Source::Log, None, false);
        }
    }

    /// Distrusts the peers whose packets made this client confirm other inputs than the room's `log`.
    fn distrust_liars(&mut self, log: &LogChunk) {
        let (own, end) = (&self.timeline.log, self.timeline.log.end());
        for (tick, logged) in log.from.until(end).zip(log.steps().unwrap_or_default()) {
            let confirmed = own.step(tick);
            let differs =
                |seat: &Seat| confirmed.inputs[seat.index()] != logged.inputs[seat.index()];
            Seat::ALL.into_iter().filter(differs).for_each(|seat| self.links.distrust(seat));
        }
    }

    /// Repairs within one update, while the other peers predict through the pause. False if the
    /// damage goes back too far for that. `hash` is the right one where `log` begins.
    fn repair_in_epoch(&mut self, log: &LogChunk, hash: Hex64) -> bool {
        let Source::Session(session) = &mut self.source else { return false };
        let to_the_end = log.to.since(log.from) < MAX_CHUNK_TICKS;
        let quick = to_the_end
            && session.covers(log.to)
            && self.timeline.can_repair_quickly(log.from, hash, log.to);
        let Some(steps) = log.steps().filter(|_| quick) else { return false };

        self.timeline.repair(log.from, hash);
        self.timeline.cut(log.from);
        self.timeline.verified = log.from;
        self.timeline.merge(log.from, &steps);
        while self.timeline.tick() < log.to {
            self.timeline.step();
        }
        for seat in session.restart(log.from, &self.timeline) {
            self.links.distrust(seat);
        }
        true
    }
}
