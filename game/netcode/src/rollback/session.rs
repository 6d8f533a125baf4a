//! One epoch of a rollback match on one peer: its clock, the inputs that it exchanges with the other
//! peers and the room, and the ticks that it confirms.

use std::{collections::VecDeque, time::Duration};

use kickback_protocol::{
    EpochReport, EpochStart, Input, InputLatch, MAX_DELAY, MAX_TICK, MAX_WINDOW, OwnInputs, Seat,
    Span, Tick, Track,
};

use super::{Links, Packet, adapter::Adapter, engine::Engine, snapshots::Snapshots};
use crate::{playback::in_ticks, presenter::Presenter, timeline::Timeline, uplink::Uplink};

const UPLOAD_INTERVAL: Duration = Duration::from_millis(100);
/// How often packets are repeated while no tick is made.
const RESEND_INTERVAL: Duration = Duration::from_millis(33);
/// A peer whose inputs have not grown for this long is reported to the room.
const MISSED_AFTER: Duration = Duration::from_millis(250);
/// The clock's rate changes by this much for each tick of lead over the others, up to a limit that
/// players do not notice. More gain would overshoot on a slow link.
const LEVELLING_GAIN: f64 = 0.02;
const MAX_LEVELLING: f64 = 0.05;
/// The weight of a new sample in the running averages of lead and round trip.
const SMOOTHING: f64 = 0.1;
/// No honest peer is further than this past our own inputs, since it cannot predict us further.
const MAX_LEAD: u32 = (MAX_WINDOW + MAX_DELAY) as u32 + 2;

struct Remote {
    seat: Seat,
    handle: usize,
    inputs: Track,
    grew: Duration,
    /// ggrs has its inputs up to here.
    fed: Tick,
    /// It has ours up to here.
    acked: Tick,
    /// How far it last said that it predicts us.
    depth: Option<i8>,
    /// Ticks that our clock is ahead of its.
    lead: f64,
    rtt_ms: Option<f64>,
}

impl Remote {
    /// Its inputs are final up to here. After the last tick of a match there is nothing to wait for.
    fn known(&self, head: Tick) -> Tick {
        if self.inputs.end() < MAX_TICK { self.inputs.end() } else { MAX_TICK.max(head + 1) }
    }
}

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
    start: Tick,
    window: u32,
    engine: Engine,
    adapter: Adapter,
    handle: usize,
    /// Runs the input delay ahead of the world.
    own: Track,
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
    /// place in `start.seats`.
    pub fn new(start: &EpochStart, handle: usize, timeline: &Timeline, now: Duration) -> Session {
        let window = u32::from(start.window.clamp(2, MAX_WINDOW));
        let snapshots =
            Snapshots::new(timeline.world.clone(), timeline.latest.clone(), timeline.stepper);
        let (engine, adapter) = Engine::peer(snapshots, &start.seats, handle, window);

        let track = |seat| start.first_inputs(seat, &timeline.log);
        let own = track(start.seats[handle]);
        let delayed = own.end();
        let remote = |(handle, &seat): (usize, &Seat)| {
            let (inputs, fed) = (track(seat), start.tick);
            Remote {
                seat,
                handle,
                inputs,
                grew: now,
                fed,
                acked: delayed,
                depth: None,
                lead: 0.0,
                rtt_ms: None,
            }
        };
        Session {
            epoch: start.epoch,
            start: start.tick,
            window,
            engine,
            adapter,
            handle,
            own,
            made: VecDeque::new(),
            remotes: start
                .seats
                .iter()
                .enumerate()
                .filter(|seat| seat.0 != handle)
                .map(remote)
                .collect(),
            position: start.tick.0.into(),
            updated: now,
            next_packet: now,
            uploaded: Some(start.tick),
            next_upload: now,
        }
    }

    /// Takes a peer's packet. False if no honest peer of this epoch could have sent it.
    pub fn receive(&mut self, seat: Seat, packet: &Packet, now: Duration) -> bool {
        let made = self.own.end();
        if packet.epoch != Packet::tag(self.epoch)
            || packet.ack > made
            || !self.add_inputs(seat, &packet.inputs, now)
        {
            return false;
        }
        for remote in self.remotes.iter_mut().filter(|remote| remote.seat == seat) {
            if packet.inputs.end() == remote.inputs.end() {
                remote.depth = Some(packet.depth);
            }
            if packet.ack > remote.acked {
                remote.acked = packet.ack;
                if let Some(&at) = self.made.get(made.since(packet.ack) as usize) {
                    let sample = (now - at).as_secs_f64() * 1000.0;
                    remote.rtt_ms =
                        Some(remote.rtt_ms.map_or(sample, |rtt| rtt + (sample - rtt) * SMOOTHING));
                }
            }
        }
        true
    }

    pub fn add_inputs(&mut self, seat: Seat, inputs: &Span, now: Duration) -> bool {
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.seat == seat) else {
            return false;
        };
        let before = remote.inputs.end();
        let fits = remote.inputs.extend(inputs, self.own.end() + MAX_LEAD);
        if remote.inputs.end() > before {
            remote.grew = now;
        }
        fits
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
                (self.position, progress.blocked) = (head.0.into(), true);
                break;
            }
            self.make_input(latch, now);
            self.feed_remotes(head);
            let confirmed = known.min(MAX_TICK);
            self.engine.tick([(self.handle, self.own.at(head))], confirmed);

            let snapshots = self.engine.snapshots_mut();
            progress.rollback =
                progress.rollback.or(snapshots.loaded.map(|loaded| head.since(loaded)));
            for tick in snapshots.loaded.unwrap_or(head).until(head + 1) {
                presenter.play(&snapshots.moment(tick + 1).view, false);
            }
            presenter.show(&snapshots.moment(head).view, &snapshots.moment(head + 1).view, now);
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
                let packet = Packet {
                    epoch: Packet::tag(self.epoch),
                    hears_direct: false,
                    depth: depth(self.head(), remote) as i8,
                    ack: remote.inputs.end(),
                    inputs: self.own.span(remote.acked, remote.acked + Packet::MAX_TICKS),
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
        let missing = self.remotes.iter().filter(|remote| now > remote.grew + MISSED_AFTER);
        uplink.send(OwnInputs {
            epoch: self.epoch,
            inputs,
            missing: missing.map(|remote| remote.seat).collect(),
        });
        self.next_upload = now + UPLOAD_INTERVAL;
    }

    /// Ends the session. The timeline gets its world back, at the last confirmed tick.
    pub fn stop(self, timeline: &mut Timeline) -> Stopped {
        timeline.world = self.engine.into_snapshots().into_world(timeline.tick());
        let others = self.remotes.into_iter().map(|remote| (remote.seat, remote.inputs)).collect();
        Stopped { epoch: self.epoch, start: self.start, own: self.own, others }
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

    fn make_input(&mut self, latch: &mut InputLatch, now: Duration) {
        if self.own.end() < MAX_TICK {
            self.own.push(latch.take());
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
                    if fed > self.start { remote.inputs.at(fed - 1) } else { Input::NEUTRAL };
                let inputs = fed.until(known).map(|tick| remote.inputs.at(tick));
                self.adapter.feed(
                    remote.handle,
                    players,
                    fed.since(self.start) as i32,
                    previous,
                    inputs,
                );
                remote.fed = known;
            }
            // On level clocks both predict equally deep, whatever the link.
            if let Some(theirs) = remote.depth {
                let lead = (depth(head + 1, remote) - f64::from(theirs)) / 2.0;
                remote.lead += (lead - remote.lead) * SMOOTHING;
            }
        }
    }
}

fn depth(head: Tick, remote: &Remote) -> f64 {
    f64::from(head.0) - f64::from(remote.inputs.end().0)
}

/// What is left of a session until the next one starts.
pub(crate) struct Stopped {
    epoch: u32,
    start: Tick,
    own: Track,
    others: Vec<(Seat, Track)>,
}

impl Stopped {
    /// What this peer has from the others past the room's log.
    pub fn report(&self, log_end: Tick) -> EpochReport {
        let from = log_end.max(self.start);
        let witnessed =
            self.others.iter().map(|(seat, inputs)| (*seat, inputs.span(from, MAX_TICK))).collect();
        EpochReport { epoch: self.epoch, witnessed }
    }

    /// Returns the presses that the epoch's cut at `cut` kept out of the log.
    pub fn return_presses(self, cut: Tick, latch: &mut InputLatch) {
        cut.until(self.own.end()).rev().for_each(|tick| latch.put_back(self.own.at(tick)));
    }
}
