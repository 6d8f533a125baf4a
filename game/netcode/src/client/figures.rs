//! A client's report and live figures.

use kickback_protocol::{Seat, TICKS_PER_SECOND};

use super::Client;
use crate::{Path, PeerStats, Report, Stats, game::Game, uplink::Uplink};

impl Client {
    /// How the running or last match went.
    pub fn report(&self) -> Report {
        let Uplink { datagrams_sent, bytes_sent, bytes_received, .. } = self.uplink;
        let mode =
            self.lobby.as_ref().map_or(self.request.join.options, |lobby| lobby.options).mode;
        let report = Report {
            mode,
            seat: self.seat(),
            datagrams_sent,
            bytes_sent,
            bytes_received,
            ..Report::default()
        };
        let Some(Game { start, timeline, tally, links, .. }) = &self.game else { return report };
        let joined = tally
            .first_live_tick
            .zip(self.waiting_since)
            .map(|(live, since)| live.saturating_sub(since));
        Report {
            mode: start.mode,
            tick: timeline.tick(),
            hashes: timeline
                .hashes()
                .filter(|(tick, _)| tick.0.is_multiple_of(TICKS_PER_SECOND))
                .collect(),
            score: timeline.latest.status.score,
            rollbacks: tally.rollbacks,
            max_rollback: tally.max_rollback,
            stalls: tally.stalls.count,
            longest_stall_ms: tally.stalls.longest.as_millis() as u32,
            desyncs: tally.desyncs,
            restarts: tally.restarts,
            join_ms: joined.map(|joined| joined.as_millis() as u32),
            links: Seat::ALL.into_iter().filter_map(|seat| links.path(seat)).collect(),
            packets_dropped: links.dropped,
            ..report
        }
    }

    /// How the network is doing.
    pub fn stats(&self) -> Stats {
        let Uplink { bytes_sent, bytes_received, .. } = self.uplink;
        let rtt_ms = self.uplink.rtt().as_secs_f32() * 1000.0;
        let stats = Stats { rtt_ms, bytes_sent, bytes_received, ..Stats::default() };
        let Some(game @ Game { timeline, tally, .. }) = &self.game else { return stats };
        let peer = |(seat, rtt_ms)| PeerStats {
            seat,
            path: game.links.path(seat).unwrap_or(Path::Relayed),
            rtt_ms,
        };
        Stats {
            mode: game.start.mode,
            tick: timeline.tick(),
            hash: timeline.hashes().next_back(),
            agreed: timeline.hash_at(tally.agreed).map(|hash| (tally.agreed, hash)),
            depth: game.depth(),
            rollbacks: tally.rollbacks,
            stalls: tally.stalls.count,
            step_us: timeline.stepper.cost_us.unwrap_or(0.0),
            peers: game
                .session()
                .iter()
                .flat_map(|session| session.round_trips())
                .map(peer)
                .collect(),
            ..stats
        }
    }
}
