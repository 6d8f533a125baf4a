//! The Prometheus metrics. No label holds a room code, a name or an address.

use std::net::IpAddr;

use kickback_protocol::Refusal;
use kickback_relay::Census;
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::{Metric, Registry},
};

/// Bucket edges for a frame's lateness, in seconds. Timers have a grain of a millisecond.
const LATENESS: [f64; 11] = [0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0];

pub struct Metrics {
    registry: Registry,
    pub connections: Gauge,
    pub rooms: Gauge,
    pub signaling_rooms: Gauge,
    matches: Gauge,
    players: Gauge,
    spectators: Gauge,
    pub frame_lateness: Histogram,
    pub divergences: Counter,
    pub referee_ticks: Counter,
    pub room_panics: Counter,
    pub stun_dropped: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    pub fn new() -> Metrics {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("kickback");
        let frame_lateness = Histogram::new(LATENESS);
        let help = "How long after its time a lockstep frame closed";
        registry.register("frame_lateness_seconds", help, frame_lateness.clone());
        let all = &mut registry;
        Metrics {
            connections: add(all, "connections", "Open TCP connections"),
            rooms: add(all, "rooms", "Rooms in the relay"),
            signaling_rooms: add(all, "signaling_rooms", "Rooms in the signaling service"),
            matches: add(all, "matches", "Rooms in which a match is running"),
            players: add(all, "players", "Players in rooms"),
            spectators: add(all, "spectators", "Spectators in rooms"),
            divergences: add(all, "divergences", "Times that a player's world was wrong"),
            referee_ticks: add(all, "referee_ticks", "Ticks that referees have simulated"),
            room_panics: add(all, "room_panics", "Rooms that ended in a panic"),
            stun_dropped: add(all, "stun_dropped", "Datagrams over the rate, or not STUN requests"),
            refusals: add(all, "refusals", "Connections that the server closed, by reason"),
            frame_lateness,
            registry,
        }
    }

    /// Counts and logs a refusal. Its detail stays out of the log, since it may quote the client.
    pub fn refused(&self, address: IpAddr, reason: Refusal) {
        let reason = serde_plain::to_string(&reason).expect("a refusal is a plain name");
        tracing::info!(%address, %reason, "refused");
        self.refusals.get_or_create(&[("reason", reason)]).inc();
    }

    /// Replaces one room's share of the totals.
    pub fn recount(&self, old: &Census, new: &Census) {
        let change = |gauge: &Gauge, old: usize, new: usize| {
            if old != new {
                gauge.inc_by(new as i64 - old as i64);
            }
        };
        change(&self.players, old.players, new.players);
        change(&self.spectators, old.spectators, new.spectators);
        change(&self.matches, old.playing.into(), new.playing.into());
    }

    /// The OpenMetrics text.
    pub fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a String takes any write");
        text
    }
}
