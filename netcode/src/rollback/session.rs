//! One epoch of a rollback match on one peer: its clock, the inputs that it exchanges with the other
//! peers and the room, and the ticks that it confirms.

use std::{collections::VecDeque, time::Duration};

use kickback_protocol::{
    EpochReport, EpochStart, Game, GameExt, InputLatch, MAX_DELAY, MAX_WINDOW, OwnInputs, Packet,
    Seal, Sealer, Seat, Secret, Span, Tick, Track,
};

use super::{Links, engine::Engine, remote::Remote, snapshots::Snapshots};
use crate::{
    ClientEvent,
    lockstep::in_ticks,
    play::{LastTwo, Timeline},
    transport::Uplink,
};

const UPLOAD_INTERVAL: Duration = Duration::from_millis(100);
/// How often packets are repeated while no tick is made.
const RESEND_INTERVAL: Duration = Duration::from_millis(33);
/// The clock's rate changes by this much for each tick of lead over the others, up to a limit that
/// players do not notice. More gain would overshoot on a slow link.
const LEVELLING_GAIN: f64 = 0.02;
const MAX_LEVELLING: f64 = 0.05;
/// No honest peer is further than this past our own inputs, since it cannot predict us further.
const MAX_LEAD: u32 = (MAX_WINDOW + MAX_DELAY) as u32 + 2;

/// What an update did.
#[derive(Default)]
pub(crate) struct Progress {
    /// The prediction window ran out.
    pub blocked: bool,
    /// The depth of its rollback, if it made one.
    pub rollback: Option<u32>,
}

pub(crate) struct PeerSession<G: Game> {
    pub epoch: u32,
    seats: Vec<Seat>,
    start: Tick,
    delay: u32,
    window: u32,
    engine: Engine<G>,
    handle: usize,
    /// Runs the input delay ahead of the state.
    own: Track<G>,
    sealer: Sealer,
    /// For each of our inputs, the seal over it and those before it.
    seals: Vec<Seal>,
    /// When each recent input was made, for round trips.
    made: VecDeque<Duration>,
    remotes: Vec<Remote<G>>,
    /// In ticks, like the jitter buffer's.
    pub position: f64,
    updated: Duration,
    next_packet: Duration,
    /// The room has our inputs up to here. None while it is out of reach.
    pub uploaded: Option<Tick>,
    next_upload: Duration,
}

impl<G: Game> PeerSession<G> {
    /// Starts from the timeline's state, which must be at `start.tick`. `handle` is this peer's
    /// place in `start.seats`, and `secret` the one that it shares with the room.
    pub fn new(
        start: &EpochStart,
        handle: usize,
        secret: Secret,
        timeline: &mut Timeline<G>,
        now: Duration,
    ) -> PeerSession<G> {
        let window = u32::from(start.window.clamp(2, MAX_WINDOW));
        let engine = start_engine(timeline, &start.seats, handle, window);
        let first_inputs = |seat| start.first_inputs(seat, &timeline.log);
        let own = first_inputs(start.seats[handle]);
        let mut sealer = Sealer::new(secret, start.epoch);
        let seals = start.tick.until(own.end()).map(|tick| sealer.push(&own.at(tick))).collect();
        let others = start.seats.iter().enumerate().filter(|(other, _)| *other != handle);
        let remote =
            |(handle, &seat)| Remote::new(seat, handle, first_inputs(seat), start.tick, now);
        PeerSession {
            epoch: start.epoch,
            seats: start.seats.clone(),
            start: start.tick,
            delay: own.end().since(start.tick),
            window,
            engine,
            handle,
            own,
            sealer,
            seals,
            made: VecDeque::new(),
            remotes: others.map(remote).collect(),
            position: start.tick.0.into(),
            updated: now,
            next_packet: now,
            uploaded: Some(start.tick),
            next_upload: now,
        }
    }

    /// Whether a log that ends at `end` does so within this epoch.
    pub fn covers(&self, end: Tick) -> bool {
        (self.start..=self.own.end()).contains(&end)
    }

    /// Goes on from the timeline, which has been repaired with the room's log from `from` on. The
    /// inputs since are simulated again. Returns the peers whose inputs contradict that log.
    pub fn restart(&mut self, from: Tick, timeline: &mut Timeline<G>) -> Vec<Seat> {
        self.engine = start_engine(timeline, &self.seats, self.handle, self.window);
        self.position = self.position.max(self.engine.origin.0.into());
        let mut contradicted = Vec::new();
        for remote in &mut self.remotes {
            remote.fed = self.engine.origin;
            if !remote.adopt(&timeline.log, from.max(self.start)) {
                contradicted.push(remote.seat);
            }
        }
        contradicted
    }

    /// Takes a peer's packet, but its inputs only if the peer is `trusted`. False if no honest peer
    /// of this epoch could have sent it.
    pub fn receive(
        &mut self,
        seat: Seat,
        packet: &Packet<G>,
        trusted: bool,
        now: Duration,
    ) -> bool {
        let made = self.own.end();
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.seat == seat) else {
            return false;
        };
        if packet.epoch != Packet::<G>::tag(self.epoch)
            || packet.ack > made
            || (trusted && !remote.take_inputs(packet, made + MAX_LEAD, now))
        {
            return false;
        }
        if packet.ack > remote.acked {
            remote.acked = packet.ack;
            if let Some(&at) = self.made.get(made.since(packet.ack) as usize) {
                remote.measured_round_trip(now - at);
            }
        }
        true
    }

    pub fn add_rooms_copy(&mut self, seat: Seat, inputs: &Span<G>) {
        if let Some(remote) = self.remotes.iter_mut().find(|remote| remote.seat == seat) {
            // If it does not fit, a later copy will.
            let _ = remote.inputs.extend(inputs, self.own.end() + MAX_LEAD);
        }
    }

    /// Simulates the ticks that are due, and confirms those whose inputs are all known.
    pub fn simulate(
        &mut self,
        latch: &mut InputLatch<G>,
        timeline: &mut Timeline<G>,
        shown: &mut LastTwo<G>,
        now: Duration,
    ) -> Progress {
        self.run_clock(now);
        let mut progress = Progress::default();
        while self.position >= self.head().0.into() && timeline.tick() < G::MAX_TICK {
            let head = self.head();
            let confirmable = self.confirmable();
            if head.since(confirmable) >= self.window {
                for remote in &mut self.remotes {
                    remote.held_us_up |= remote.inputs_end(head) == confirmable;
                }
                (self.position, progress.blocked) = (head.0.into(), true);
                break;
            }
            self.make_inputs(head, latch, now);
            self.feed_remotes(head);
            let confirmed = confirmable.min(G::MAX_TICK);
            self.engine.tick(self.own.at(head), confirmed, &mut timeline.stepper);

            let Engine { snapshots, origin, .. } = &mut self.engine;
            progress.rollback =
                progress.rollback.or(snapshots.loaded.map(|loaded| head.since(loaded)));
            for tick in snapshots.loaded.unwrap_or(head).until(head + 1) {
                timeline
                    .events
                    .push_for_tick(|| ClientEvent::Predicted(snapshots.moment(tick + 1).clone()));
            }
            // After a repair it goes through ticks that have been shown already.
            if *origin == self.start || head >= shown.tick() {
                let last_two = [snapshots.moment(head), snapshots.moment(head + 1)];
                shown.show(last_two, &mut timeline.events, now);
            }
            for tick in timeline.tick().until(confirmed) {
                timeline.confirm(snapshots.moment(tick + 1), true);
            }
            timeline.checkpoint(snapshots.prune());
        }
        progress
    }

    /// Sends the packets and the batch for the room that are due.
    pub fn transmit(&mut self, links: &Links, uplink: &mut Uplink<G>, now: Duration) {
        if now >= self.next_packet {
            self.next_packet = now + RESEND_INTERVAL;
            for remote in &self.remotes {
                let mut inputs = self.own.span(remote.acked, remote.acked + Packet::<G>::MAX_TICKS);
                Packet::fit(&mut inputs);
                let sealed = &self.seals[..inputs.end().since(self.start) as usize];
                let packet = Packet {
                    epoch: Packet::<G>::tag(self.epoch),
                    hears_direct: false,
                    depth: remote.our_depth(self.head()) as i8,
                    ack: remote.inputs.end(),
                    seal: sealed.last().copied().unwrap_or_default(),
                    inputs,
                };
                links.send(remote.seat, packet, uplink, now);
            }
        }
        if now >= self.next_upload {
            self.upload(uplink, now);
        }
    }

    pub fn upload(&mut self, uplink: &mut Uplink<G>, now: Duration) {
        let Some(uploaded) = &mut self.uploaded else { return };
        let inputs = self.own.span(std::mem::replace(uploaded, self.own.end()), G::MAX_TICK);
        let missing = self.remotes.iter().filter(|remote| remote.is_missing(now));
        uplink.send(OwnInputs {
            epoch: self.epoch,
            inputs,
            missing: missing.map(|remote| remote.seat).collect(),
        });
        self.remotes.iter_mut().for_each(|remote| remote.held_us_up = false);
        self.next_upload = now + UPLOAD_INTERVAL;
    }

    /// What this peer has had from the others, from `from` on.
    pub fn report(&self, from: Tick) -> EpochReport<G> {
        report(self.epoch, &self.remotes, from.max(self.start))
    }

    /// Ends the session. The game goes back to the last confirmed tick.
    pub fn stop(mut self, timeline: &mut Timeline<G>) -> Stopped<G> {
        if timeline.tick() < self.head() {
            self.engine.snapshots.load(timeline.tick(), &mut timeline.stepper);
        }
        Stopped { epoch: self.epoch, start: self.start, own: self.own, remotes: self.remotes }
    }

    /// Ticks predicted past the last known input.
    pub fn depth(&self) -> u32 {
        self.head().since(self.confirmable())
    }

    /// Each peer with its round trip in milliseconds.
    pub fn round_trips(&self) -> impl Iterator<Item = (Seat, f32)> {
        self.remotes.iter().map(|remote| (remote.seat, remote.rtt_ms.unwrap_or(0.0) as f32))
    }

    fn head(&self) -> Tick {
        self.engine.snapshots.head
    }

    /// All inputs are known up to here, counting the one that this peer is about to use.
    fn confirmable(&self) -> Tick {
        let head = self.head();
        self.remotes.iter().map(|remote| remote.inputs_end(head)).fold(head + 1, Tick::min)
    }

    fn run_clock(&mut self, now: Duration) {
        let lead = self.remotes.iter().map(|remote| remote.lead).sum::<f64>()
            / self.remotes.len().max(1) as f64;
        let rate = 1.0 - (lead * LEVELLING_GAIN).clamp(-MAX_LEVELLING, MAX_LEVELLING);
        // After a longer pause here the others have stopped at their window, and went no further.
        let elapsed =
            in_ticks::<G>(now - std::mem::replace(&mut self.updated, now)).min(self.window.into());
        self.position += elapsed * rate;
    }

    /// Makes the input that takes effect the input delay after `head`, unless it has been made.
    fn make_inputs(&mut self, head: Tick, latch: &mut InputLatch<G>, now: Duration) {
        while self.own.end() <= head + self.delay && self.own.end() < G::MAX_TICK {
            let input = latch.take();
            self.own.push(input);
            self.seals.push(self.sealer.push(&input));
            self.made.push_front(now);
            self.made.truncate(Packet::<G>::MAX_TICKS as usize);
        }
        self.next_packet = now;
    }

    fn feed_remotes(&mut self, head: Tick) {
        for remote in &mut self.remotes {
            let (fed, end) = (remote.fed, remote.inputs_end(head));
            if end > fed {
                self.engine.feed(remote.handle, fed, end, |tick| remote.inputs.at(tick));
                remote.fed = end;
            }
            remote.level(head + 1, self.delay);
        }
    }
}

fn report<G: Game>(epoch: u32, remotes: &[Remote<G>], from: Tick) -> EpochReport<G> {
    let witnessed = |remote: &Remote<G>| (remote.seat, remote.inputs.span(from, G::MAX_TICK));
    EpochReport {
        epoch,
        witnessed: remotes.iter().map(witnessed).collect(),
        seals: remotes.iter().filter_map(|remote| Some((remote.seat, remote.seal?))).collect(),
    }
}

fn start_engine<G: Game>(
    timeline: &mut Timeline<G>,
    seats: &[Seat],
    handle: usize,
    window: u32,
) -> Engine<G> {
    let snapshots = Snapshots::new(timeline.latest.clone(), &mut timeline.stepper);
    Engine::new(snapshots, seats, handle, window)
}

/// What is left of a session until the next one starts.
pub(crate) struct Stopped<G: Game> {
    epoch: u32,
    start: Tick,
    own: Track<G>,
    remotes: Vec<Remote<G>>,
}

impl<G: Game> Stopped<G> {
    /// What this peer has had from the others, from `from` on.
    pub fn report(&self, from: Tick) -> EpochReport<G> {
        report(self.epoch, &self.remotes, from.max(self.start))
    }

    /// Returns the presses that the epoch's cut at `cut` kept out of the log.
    pub fn return_presses(self, cut: Tick, latch: &mut InputLatch<G>) {
        cut.until(self.own.end()).rev().for_each(|tick| latch.put_back(self.own.at(tick)));
    }
}
