//! One epoch of a rollback match on one peer: its clock, the inputs that it exchanges with the other
//! peers and the room, and the ticks that it confirms.

use std::{collections::VecDeque, time::Duration};

use kickback_protocol::{
    EpochReport, EpochStart, Input, InputLatch, MAX_DELAY, MAX_TICK, MAX_WINDOW, OwnInputs, Packet,
    Seal, Sealer, Seat, Secret, Span, Tick, Track,
};

use super::{Links, adapter::Adapter, engine::Engine, remote::Remote, snapshots::Snapshots};
use crate::{playback::in_ticks, presenter::Presenter, timeline::Timeline, uplink::Uplink};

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

pub(crate) struct Session {
    pub epoch: u32,
    seats: Vec<Seat>,
    start: Tick,
    delay: u32,
    window: u32,
    engine: Engine,
    /// The engine's frame 0: the epoch's start, or where the last repair ended.
    origin: Tick,
    adapter: Adapter,
    handle: usize,
    /// Runs the input delay ahead of the world.
    own: Track,
    sealer: Sealer,
    /// For each of our inputs, the seal over it and those before it.
    seals: Vec<Seal>,
    /// When each recent input was made, for round trips.
    made: VecDeque<Duration>,
    remotes: Vec<Remote>,
    /// In ticks, like the playback clock's.
    pub position: f64,
    updated: Duration,
    next_packet: Duration,
    /// The room has our inputs up to here. None while it is out of reach.
    pub uploaded: Option<Tick>,
    next_upload: Duration,
}

impl Session {
    /// Starts from the timeline's world, which must be at `start.tick`. `handle` is this peer's
    /// place in `start.seats`, and `secret` the one that it shares with the room.
    pub fn new(
        start: &EpochStart,
        handle: usize,
        secret: Secret,
        timeline: &Timeline,
        now: Duration,
    ) -> Session {
        let window = u32::from(start.window.clamp(2, MAX_WINDOW));
        let (engine, adapter) = start_engine(timeline, &start.seats, handle, window);
        let first_inputs = |seat| start.first_inputs(seat, &timeline.log);
        let own = first_inputs(start.seats[handle]);
        let mut sealer = Sealer::new(secret, start.epoch);
        let seals = start.tick.until(own.end()).map(|tick| sealer.push(own.at(tick))).collect();
        let others = start.seats.iter().enumerate().filter(|(other, _)| *other != handle);
        let remote =
            |(handle, &seat)| Remote::new(seat, handle, first_inputs(seat), start.tick, now);
        Session {
            epoch: start.epoch,
            seats: start.seats.clone(),
            start: start.tick,
            delay: own.end().since(start.tick),
            window,
            engine,
            origin: start.tick,
            adapter,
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
    pub fn restart(&mut self, from: Tick, timeline: &Timeline) -> Vec<Seat> {
        (self.engine, self.adapter) = start_engine(timeline, &self.seats, self.handle, self.window);
        self.origin = timeline.tick();
        self.position = self.position.max(self.origin.0.into());
        let mut contradicted = Vec::new();
        for remote in &mut self.remotes {
            remote.fed = self.origin;
            if !remote.adopt(&timeline.log, from.max(self.start)) {
                contradicted.push(remote.seat);
            }
        }
        contradicted
    }

    /// Takes a peer's packet, but its inputs only if the peer is `trusted`. False if no honest peer
    /// of this epoch could have sent it.
    pub fn receive(&mut self, seat: Seat, packet: &Packet, trusted: bool, now: Duration) -> bool {
        let made = self.own.end();
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.seat == seat) else {
            return false;
        };
        if packet.epoch != Packet::tag(self.epoch)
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

    pub fn add_rooms_copy(&mut self, seat: Seat, inputs: &Span) {
        if let Some(remote) = self.remotes.iter_mut().find(|remote| remote.seat == seat) {
            // If it does not fit, a later copy will.
            let _ = remote.inputs.extend(inputs, self.own.end() + MAX_LEAD);
        }
    }

    /// Simulates the ticks that are due, and confirms those whose inputs are all known.
    pub fn simulate(
        &mut self,
        latch: &mut InputLatch,
        timeline: &mut Timeline,
        presenter: &mut Presenter,
        now: Duration,
    ) -> Progress {
        self.run_clock(now);
        let mut progress = Progress::default();
        while self.position >= self.head().0.into() && timeline.tick() < MAX_TICK {
            let head = self.head();
            let known = self.known();
            if head.since(known) >= self.window {
                for remote in &mut self.remotes {
                    remote.held_us_up |= remote.known(head) == known;
                }
                (self.position, progress.blocked) = (head.0.into(), true);
                break;
            }
            self.make_inputs(head, latch, now);
            self.feed_remotes(head);
            let confirmed = known.min(MAX_TICK);
            self.engine.tick([(self.handle, self.own.at(head))], confirmed);

            let snapshots = self.engine.snapshots_mut();
            progress.rollback =
                progress.rollback.or(snapshots.loaded.map(|loaded| head.since(loaded)));
            for tick in snapshots.loaded.unwrap_or(head).until(head + 1) {
                presenter.play(&snapshots.moment(tick + 1).view, false);
            }
            // After a repair it goes through ticks that have been shown already.
            if self.origin == self.start || head >= presenter.current.tick {
                presenter.show(&snapshots.moment(head).view, &snapshots.moment(head + 1).view, now);
            }
            for tick in timeline.tick().until(confirmed) {
                timeline.confirm(snapshots.moment(tick + 1));
                presenter.play(&timeline.latest, true);
            }
            timeline.stepper = snapshots.stepper;
            timeline.checkpoint(snapshots.prune());
        }
        progress
    }

    /// Sends the packets and the batch for the room that are due.
    pub fn transmit(&mut self, links: &Links, uplink: &mut Uplink, now: Duration) {
        if now >= self.next_packet {
            self.next_packet = now + RESEND_INTERVAL;
            for remote in &self.remotes {
                let inputs = self.own.span(remote.acked, remote.acked + Packet::MAX_TICKS);
                let sealed = &self.seals[..inputs.end().since(self.start) as usize];
                let packet = Packet {
                    epoch: Packet::tag(self.epoch),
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

    pub fn upload(&mut self, uplink: &mut Uplink, now: Duration) {
        let Some(uploaded) = &mut self.uploaded else { return };
        let inputs = self.own.span(std::mem::replace(uploaded, self.own.end()), MAX_TICK);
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
    pub fn report(&self, from: Tick) -> EpochReport {
        report(self.epoch, &self.remotes, from.max(self.start))
    }

    /// Ends the session. The timeline gets its world back, at the last confirmed tick.
    pub fn stop(self, timeline: &mut Timeline) -> Stopped {
        timeline.world = self.engine.into_snapshots().into_world(timeline.tick());
        Stopped { epoch: self.epoch, start: self.start, own: self.own, remotes: self.remotes }
    }

    /// Ticks predicted past the last known input.
    pub fn depth(&self) -> u32 {
        self.head().since(self.known())
    }

    /// Each peer with its round trip in milliseconds.
    pub fn round_trips(&self) -> impl Iterator<Item = (Seat, f32)> {
        self.remotes.iter().map(|remote| (remote.seat, remote.rtt_ms.unwrap_or(0.0) as f32))
    }

    fn head(&self) -> Tick {
        self.engine.snapshots().head
    }

    /// All inputs are known up to here, counting the one that this peer is about to use.
    fn known(&self) -> Tick {
        let head = self.head();
        self.remotes.iter().map(|remote| remote.known(head)).fold(head + 1, Tick::min)
    }

    fn run_clock(&mut self, now: Duration) {
        let lead = self.remotes.iter().map(|remote| remote.lead).sum::<f64>()
            / self.remotes.len().max(1) as f64;
        let rate = 1.0 - (lead * LEVELLING_GAIN).clamp(-MAX_LEVELLING, MAX_LEVELLING);
        // After a longer pause here the others have stopped at their window, and went no further.
        let elapsed =
            in_ticks(now - std::mem::replace(&mut self.updated, now)).min(self.window.into());
        self.position += elapsed * rate;
    }

    /// Makes the input that takes effect the input delay after `head`, unless it has been made.
    fn make_inputs(&mut self, head: Tick, latch: &mut InputLatch, now: Duration) {
        while self.own.end() <= head + self.delay && self.own.end() < MAX_TICK {
            let input = latch.take();
            self.own.push(input);
            self.seals.push(self.sealer.push(input));
            self.made.push_front(now);
            self.made.truncate(Packet::MAX_TICKS as usize);
        }
        self.next_packet = now;
    }

    fn feed_remotes(&mut self, head: Tick) {
        let players = self.remotes.len() + 1;
        for remote in &mut self.remotes {
            let (fed, known) = (remote.fed, remote.known(head));
            if known > fed {
                let previous =
                    if fed > self.origin { remote.inputs.at(fed - 1) } else { Input::NEUTRAL };
                let inputs = fed.until(known).map(|tick| remote.inputs.at(tick));
                self.adapter.feed(
                    remote.handle,
                    players,
                    fed.since(self.origin) as i32,
                    previous,
                    inputs,
                );
                remote.fed = known;
            }
            remote.level(head + 1, self.delay);
        }
    }
}

fn report(epoch: u32, remotes: &[Remote], from: Tick) -> EpochReport {
    let witnessed = |remote: &Remote| (remote.seat, remote.inputs.span(from, MAX_TICK));
    EpochReport {
        epoch,
        witnessed: remotes.iter().map(witnessed).collect(),
        seals: remotes.iter().filter_map(|remote| Some((remote.seat, remote.seal?))).collect(),
    }
}

fn start_engine(
    timeline: &Timeline,
    seats: &[Seat],
    handle: usize,
    window: u32,
) -> (Engine, Adapter) {
    let snapshots =
        Snapshots::new(timeline.world.clone(), timeline.latest.clone(), timeline.stepper);
    Engine::peer(snapshots, seats, handle, window)
}

/// What is left of a session until the next one starts.
pub(crate) struct Stopped {
    epoch: u32,
    start: Tick,
    own: Track,
    remotes: Vec<Remote>,
}

impl Stopped {
    /// What this peer has had from the others, from `from` on.
    pub fn report(&self, from: Tick) -> EpochReport {
        report(self.epoch, &self.remotes, from.max(self.start))
    }

    /// Returns the presses that the epoch's cut at `cut` kept out of the log.
    pub fn return_presses(self, cut: Tick, latch: &mut InputLatch) {
        cut.until(self.own.end()).rev().for_each(|tick| latch.put_back(self.own.at(tick)));
    }
}
