//! A client's report and live figures.

use kickback_protocol::{Game, GameExt, Tick};

use super::Client;
use crate::{
    Path, PeerStats, Report, Stats,
    play::{LocalMatch, TickSource},
    report::REPORT_INTERVAL,
    transport::Uplink,
};

impl<G: Game> Client<G> {
    /// How the running or last match went.
    pub fn report(&self) -> Report<G> {
        let Uplink { datagrams_sent, bytes_sent, bytes_received, .. } = self.uplink;
        let mode = self.options().mode;
        let report = Report {
            mode,
            seat: self.seat(),
            datagrams_sent,
            bytes_sent,
            bytes_received,
            ..Report::default()
        };
        let Some(LocalMatch { start, timeline, counters, links, .. }) = &self.current else {
            return report;
        };
        let joined = counters
            .first_live_tick
            .zip(self.waiting_since)
            .map(|(live, since)| live.saturating_sub(since));
        Report {
            mode: start.mode,
            tick: timeline.tick(),
            hashes: timeline
                .hashes()
                .filter(|(tick, _)| tick.0.is_multiple_of(REPORT_INTERVAL))
                .collect(),
            score: timeline.latest.score,
            rollbacks: counters.rollbacks,
            max_rollback: counters.max_rollback,
            stalls: counters.stalls.count,
            longest_stall_ms: counters.stalls.longest.as_millis() as u32,
            desyncs: counters.desyncs,
            restarts: counters.restarts,
            join_ms: joined.map(|joined| joined.as_millis() as u32),
            links: G::seats().filter_map(|seat| links.path(seat)).collect(),
            packets_dropped: links.dropped,
            ..report
        }
    }

    /// The last confirmed tick, without those of a session that has ended before the room logged them.
    pub(crate) fn standing_tick(&self) -> Tick {
        let Some(current @ LocalMatch { timeline, .. }) = &self.current else { return Tick(0) };
        match current.source {
            TickSource::Log => timeline.tick().min(timeline.logged),
            _ => timeline.tick(),
        }
    }

    /// How the network is doing.
    pub fn stats(&self) -> Stats {
        let Uplink { bytes_sent, bytes_received, .. } = self.uplink;
        let rtt_ms = self.uplink.rtt().as_secs_f32() * 1000.0;
        let stats = Stats { rtt_ms, bytes_sent, bytes_received, ..Stats::default() };
        let Some(current @ LocalMatch { timeline, counters, .. }) = &self.current else {
            return stats;
        };
        let peer = |(seat, rtt_ms)| PeerStats {
            seat,
            path: current.links.path(seat).unwrap_or(Path::Relayed),
            rtt_ms,
        };
        Stats {
            mode: current.start.mode,
            tick: timeline.tick(),
            hash: timeline.hashes().next_back(),
            agreed: timeline.hash_at(counters.agreed).map(|hash| (counters.agreed, hash)),
            depth: current.depth(),
            rollbacks: counters.rollbacks,
            stalls: counters.stalls.count,
            step_us: timeline.stepper.probes.cost_us.unwrap_or(0.0),
            peers: current
                .session()
                .iter()
                .flat_map(|session| session.round_trips())
                .map(peer)
                .collect(),
            ..stats
        }
    }
}
