//! What a client does when the room says that its state is wrong. It repairs alone: nobody else
//! stops for it.

use kickback_protocol::{
    Desync, Game, GameExt, Hex64, LogChunk, MAX_CHUNK_TICKS, Mode, Remedy, Seat,
};

use super::{LocalMatch, TickSource};
use crate::{ClientEvent, transport::Uplink};

impl<G: Game> LocalMatch<G> {
    pub(super) fn desync(&mut self, desync: &Desync<G>, uplink: &mut Uplink<G>) {
        self.start.round = desync.round;
        if desync.remedy == Remedy::Restart {
            self.counters.restarts += 1;
            return;
        }
        self.counters.desyncs += 1;
        let (tick, log) = (desync.tick, self.timeline.log.clone());
        self.timeline.events.push(ClientEvent::Desynced { tick, log });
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
            self.timeline.logged = self.timeline.logged.min(self.timeline.tick());
            self.fetch(uplink);
        }
        if was_playing {
            // The others would have to wait too long, so the seat is absent while this client catches up.
            self.start_catching_up();
        }
    }

    /// Distrusts the peers whose packets made this client confirm other inputs than the room's `log`.
    fn distrust_liars(&mut self, log: &LogChunk<G>) {
        let (own, end) = (&self.timeline.log, self.timeline.log.end());
        for (tick, logged) in log.from.until(end).zip(log.steps().unwrap_or_default()) {
            let confirmed = own.step(tick);
            let differs =
                |seat: &Seat| confirmed.inputs[seat.index()] != logged.inputs[seat.index()];
            G::seats().filter(differs).for_each(|seat| self.links.distrust(seat));
        }
    }

    /// Repairs within one update, while the other peers predict through the pause. False if the
    /// damage goes back too far for that. `hash` is the right one where `log` begins.
    fn repair_in_epoch(&mut self, log: &LogChunk<G>, hash: Hex64) -> bool {
        let TickSource::Session(session) = &mut self.source else { return false };
        let to_the_end = log.to.since(log.from) < MAX_CHUNK_TICKS;
        let quick = to_the_end
            && session.covers(log.to)
            && self.timeline.can_repair_quickly(log.from, hash, log.to);
        let Some(steps) = log.steps().filter(|_| quick) else { return false };

        self.timeline.repair(log.from, hash);
        self.timeline.cut(log.from);
        self.timeline.logged = log.from;
        self.timeline.merge(log.from, &steps);
        while self.timeline.tick() < log.to {
            self.timeline.step(false);
        }
        for seat in session.restart(log.from, &mut self.timeline) {
            self.links.distrust(seat);
        }
        true
    }
}
