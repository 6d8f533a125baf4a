//! What a peer knows of another peer in one epoch: its inputs, and how its clock stands to ours.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, Log, Packet, Seal, Seat, Tick, Track};

/// A peer whose packets have brought no new input for this long is reported to the room.
const MISSED_AFTER: Duration = Duration::from_millis(250);
/// The weight of a new sample in the running averages of lead and round trip.
const SMOOTHING: f64 = 0.1;

pub(super) struct Remote<G: Game> {
    pub seat: Seat,
    pub handle: usize,
    pub inputs: Track<G>,
    /// Its seal over all of `inputs`, if the last of them came from the peer itself.
    pub seal: Option<Seal>,
    /// ggrs has its inputs up to here.
    pub fed: Tick,
    /// It has ours up to here.
    pub acked: Tick,
    /// We have had to wait for it since our last batch to the room.
    pub held_us_up: bool,
    /// Ticks that our clock is ahead of its.
    pub lead: f64,
    pub rtt_ms: Option<f64>,
    /// When a packet last brought new inputs.
    grew: Duration,
    /// How far it last said that it predicts us.
    depth: Option<i8>,
}

impl<G: Game> Remote<G> {
    /// `inputs` are those that everyone knows at the epoch's `start`, ours too.
    pub fn new(
        seat: Seat,
        handle: usize,
        inputs: Track<G>,
        start: Tick,
        now: Duration,
    ) -> Remote<G> {
        Remote {
            seat,
            handle,
            seal: None,
            fed: start,
            acked: inputs.end(),
            held_us_up: false,
            lead: 0.0,
            rtt_ms: None,
            grew: now,
            depth: None,
            inputs,
        }
    }

    /// Takes the inputs in its packet. False if they leave a gap, or reach past `limit`.
    pub fn take_inputs(&mut self, packet: &Packet<G>, limit: Tick, now: Duration) -> bool {
        let before = self.inputs.end();
        if !self.inputs.extend(&packet.inputs, limit) {
            return false;
        }
        if self.inputs.end() > before {
            (self.grew, self.seal) = (now, Some(packet.seal));
        }
        if packet.inputs.end() == self.inputs.end() {
            self.depth = Some(packet.depth);
        }
        true
    }

    pub fn measured_round_trip(&mut self, sample: Duration) {
        let sample = sample.as_secs_f64() * 1000.0;
        self.rtt_ms = Some(self.rtt_ms.map_or(sample, |rtt| rtt + (sample - rtt) * SMOOTHING));
    }

    /// Its inputs are final up to here. After the last tick of a match there is nothing to wait for.
    pub fn inputs_end(&self, head: Tick) -> Tick {
        if self.inputs.end() < G::MAX_TICK { self.inputs.end() } else { G::MAX_TICK.max(head + 1) }
    }

    /// How far `head` is past its last input; negative if it is ahead of us.
    pub fn our_depth(&self, head: Tick) -> f64 {
        f64::from(head.0) - f64::from(self.inputs.end().0)
    }

    /// On level clocks both predict equally deep, whatever the link.
    pub fn level(&mut self, head: Tick, delay: u32) {
        let Some(theirs) = self.depth else { return };
        let ours = self.our_depth(head);
        // The two depths add up to the round trip less both input delays. A peer that claims less
        // would slow us down without being behind.
        let least = -ours - 2.0 * f64::from(delay + 1);
        let lead = (ours - f64::from(theirs).max(least)) / 2.0;
        self.lead += (lead - self.lead) * SMOOTHING;
    }

    /// Whether to ask the room for its copy of this peer's inputs.
    pub fn is_missing(&self, now: Duration) -> bool {
        self.held_us_up || now > self.grew + MISSED_AFTER
    }

    /// Makes its inputs from `from` on those of the room's log. False if they were others.
    pub fn adopt(&mut self, log: &Log<G>, from: Tick) -> bool {
        let logged = |tick| log.input(self.seat, tick);
        let mut both_have = from.until(log.end().min(self.inputs.end()));
        let truthful = both_have.all(|tick| self.inputs.at(tick) == logged(tick));
        if !truthful {
            self.inputs.truncate(from);
            (self.seal, self.depth, self.lead) = (None, None, 0.0);
        }
        for tick in self.inputs.end().until(log.end()) {
            self.inputs.push(logged(tick));
        }
        truthful
    }
}
