//! One match on one client. Every client can follow the room's log, which is all that lockstep,
//! spectating and catching up need. A rollback player also runs a session while an epoch has them.

mod picture;
mod repair;
mod stepper;
mod timeline;

use std::time::Duration;

use kickback_protocol::{
    Contradicted, EpochStart, Game, GameExt, GameStart, InputLatch, InterimReport, MatchOver, Mode,
    Packet, Pong, Seat, ServerMessage, StateHash, Tick,
};

pub(crate) use picture::LastTwo;
pub use picture::Picture;
pub use stepper::Moment;
pub(crate) use stepper::{Probes, Stepper};
pub(crate) use timeline::Timeline;

use crate::{
    ClientEvent, Path,
    lockstep::{InputClock, JitterBuffer},
    report::Stalls,
    rollback::{Links, PeerSession, Stopped},
    transport::Uplink,
};

/// How long a session without a room outlasts its match.
const LINGER: Duration = Duration::from_secs(2);
/// A peer that rolls back simulates at least this many steps for each tick.
const STEPS_PER_TICK: f32 = 2.0;

/// Where this client's ticks come from.
pub(crate) enum TickSource<G: Game> {
    /// The room's log.
    Log,
    /// A rollback session.
    Session(Box<PeerSession<G>>),
    /// Nowhere: the session has stopped, and the next epoch is not announced.
    Frozen(Option<Stopped<G>>),
    /// The room's log at full speed, up to the start of an epoch that this client plays in.
    Joining(EpochStart),
}

#[derive(Default)]
pub(crate) struct Counters {
    pub stalls: Stalls,
    pub rollbacks: u32,
    pub max_rollback: u32,
    pub desyncs: u32,
    pub restarts: u32,
    pub first_live_tick: Option<Duration>,
    pub agreed: Tick,
    /// An epoch has had to go on without this client.
    pub fell_behind: bool,
}

pub(crate) struct LocalMatch<G: Game> {
    pub start: GameStart<G>,
    pub timeline: Timeline<G>,
    pub shown: LastTwo<G>,
    pub links: Links,
    pub counters: Counters,
    pub result: Option<MatchOver<G>>,
    pub source: TickSource<G>,
    pub buffer: JitterBuffer<G>,
    /// Some while the log gives this client control of its seat. Only lockstep runs it.
    pub input_clock: Option<InputClock<G>>,
    /// The room sends its log as it grows.
    pub subscribed: bool,
    /// It is level with the match, and not simulating the log at full speed.
    pub caught_up: bool,
    /// The room wants hashes after this tick.
    report_after: Tick,
    over_since: Option<Duration>,
    pub ended: bool,
}

impl<G: Game> LocalMatch<G> {
    pub fn new(
        start: GameStart<G>,
        mut timeline: Timeline<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) -> LocalMatch<G> {
        timeline.events.push(ClientEvent::MatchStarted(start.clone()));
        let mut current = LocalMatch {
            shown: LastTwo::new(&timeline.latest),
            timeline,
            links: Links::new(G::SEATS),
            counters: Counters::default(),
            result: None,
            source: TickSource::Log,
            buffer: JitterBuffer::new(Tick(0), now + G::FRAME, now),
            // The first frame says who plays, but a strict room already wants a command for it.
            input_clock: start.log_end.is_none().then(InputClock::default),
            subscribed: true,
            caught_up: true,
            report_after: Tick(0),
            over_since: None,
            ended: false,
            start: start.clone(),
        };
        current.rejoin(start, uplink, now);
        current
    }

    /// The room has announced this match on a new connection.
    pub fn rejoin(&mut self, start: GameStart<G>, uplink: &mut Uplink<G>, now: Duration) {
        if let Some(log_end) = start.log_end {
            self.stop_session();
            self.start_catching_up();
            self.report_after = log_end;
            self.buffer = JitterBuffer::new(log_end, now + G::FRAME, now);
            self.fetch(uplink);
        }
        self.start = start;
    }

    /// Gives up control of the seat, and simulates the room's log at full speed.
    fn start_catching_up(&mut self) {
        self.source = TickSource::Log;
        self.input_clock = None;
        self.caught_up = false;
    }

    /// This player now watches. Only seats hear of epochs, so no stop will come to end a session.
    pub fn lose_seat(&mut self, uplink: &mut Uplink<G>, now: Duration) {
        if self.start.mode == Mode::Rollback && self.result.is_none() {
            let start = GameStart { log_end: Some(self.timeline.logged), ..self.start.clone() };
            self.rejoin(start, uplink, now);
        }
    }

    /// The socket has gone. A session plays on; anything else waits for the room.
    pub fn disconnect(&mut self) {
        self.input_clock = None;
        if let Some(session) = self.session_mut() {
            session.uploaded = None;
        }
    }

    pub fn session(&self) -> Option<&PeerSession<G>> {
        if let TickSource::Session(session) = &self.source { Some(session) } else { None }
    }

    pub fn session_mut(&mut self) -> Option<&mut PeerSession<G>> {
        if let TickSource::Session(session) = &mut self.source { Some(session) } else { None }
    }

    /// Takes a message about the match. False if it is not well formed.
    pub fn receive(
        &mut self,
        message: ServerMessage<G>,
        latch: &mut InputLatch<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) -> bool {
        match message {
            ServerMessage::FrameInput(frame) => return self.frame(&frame, now),
            ServerMessage::LogChunk(chunk) => return self.chunk(&chunk, uplink, now),
            ServerMessage::Pong(pong) => self.pong(&pong),
            ServerMessage::Desync(desync) => self.desync(&desync, uplink),
            ServerMessage::Forward(forward) => {
                self.packet(forward.seat, &forward.packet, Path::Relayed, now)
            }
            ServerMessage::EpochStop(stop) => self.stop_epoch(&stop, uplink, now),
            ServerMessage::EpochStart(start) => return self.start_epoch(start, latch, now),
            ServerMessage::EpochResume(resume) => {
                self.start.round = resume.round;
                if let Some(session) = self.session_mut() {
                    session.uploaded = Some(resume.from);
                }
            }
            ServerMessage::MissingInputs(missing) => {
                if let Some(session) = self.session_mut() {
                    session.add_rooms_copy(missing.seat, &missing.inputs);
                }
            }
            ServerMessage::ReportWanted(wanted) => {
                if let Some(session) = self.session() {
                    uplink.send(InterimReport(session.report(wanted.from)));
                }
            }
            ServerMessage::Contradicted(Contradicted { seat }) => self.links.distrust(seat),
            ServerMessage::SeatName(entry) => {
                self.timeline.events.push(ClientEvent::SeatNamed(entry))
            }
            ServerMessage::MatchOver(result) => {
                self.finish(result);
                // The socket may have broken in the middle of fetching the log.
                if !self.subscribed {
                    self.fetch(uplink);
                }
            }
            _ => {}
        }
        true
    }

    pub fn packet(&mut self, seat: Seat, bytes: &[u8], path: Path, now: Duration) {
        let (packet, trusted) = (Packet::decode(bytes), self.links.is_trusted(seat));
        match packet.filter(|packet| {
            self.session_mut().is_some_and(|session| session.receive(seat, packet, trusted, now))
        }) {
            Some(packet) => self.links.heard(seat, &packet, path, now),
            None => self.links.dropped += 1,
        }
    }

    pub fn finish(&mut self, result: MatchOver<G>) {
        self.stop_session();
        (self.source, self.input_clock, self.result) = (TickSource::Log, None, Some(result));
    }

    /// Without a room to say so, the match ends when its confirmed state does. The session runs a
    /// little longer, so that the other peers get the inputs to confirm that too.
    pub fn finish_alone(&mut self, now: Duration) {
        let Moment { score, over, .. } = *self.timeline.latest;
        if over && now > *self.over_since.get_or_insert(now) + LINGER {
            self.finish(MatchOver { score, void: None, verified: false });
        }
    }

    /// Nothing more will be simulated.
    pub fn end(&mut self) {
        if !std::mem::replace(&mut self.ended, true) {
            self.timeline.events.push(ClientEvent::MatchEnded(self.result.clone()));
        }
    }

    pub fn update(
        &mut self,
        seat: Option<Seat>,
        latch: &mut InputLatch<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) {
        if self.ended {
            return;
        }
        if let TickSource::Joining(start) = &self.source {
            let start = start.clone();
            self.join_epoch(&start, seat, now);
        }
        let waiting = match &mut self.source {
            TickSource::Log => self.follow(now),
            TickSource::Frozen(_) | TickSource::Joining(_) => true,
            TickSource::Session(session) => {
                let progress = session.simulate(latch, &mut self.timeline, &mut self.shown, now);
                self.counters.rollbacks += u32::from(progress.rollback.is_some());
                self.counters.max_rollback =
                    self.counters.max_rollback.max(progress.rollback.unwrap_or(0));
                session.transmit(&self.links, uplink, now);
                // The room judges a hash once it has all the inputs behind it.
                if !self.timeline.unreported.is_empty() {
                    session.upload(uplink, now);
                }
                progress.blocked
            }
        };
        self.send_input(seat, latch, uplink, now);
        for (tick, state) in self.timeline.unreported.drain(..) {
            if seat.is_some() && tick > self.report_after {
                let rollback = self.start.mode == Mode::Rollback;
                let log = self.timeline.log.checksum(tick).filter(|_| rollback);
                uplink.send(StateHash { tick, round: self.start.round, state, log });
            }
        }

        let playing = match self.start.mode {
            Mode::Lockstep => self.input_clock.is_some(),
            Mode::Rollback => self.session().is_some(),
        };
        if !waiting && self.caught_up && self.shown.tick() > Tick(0) && (playing || seat.is_none())
        {
            self.counters.first_live_tick.get_or_insert(now);
        }
        let counts = self.counters.first_live_tick.is_some()
            && self.result.is_none()
            && self.timeline.tick() < G::MAX_TICK;
        self.counters.stalls.observe(waiting && counts, now);
        if self.result.is_some()
            && self.timeline.tick() >= self.timeline.logged
            && (self.subscribed || self.caught_up)
        {
            self.end();
        }
    }

    /// Whether `start` leaves out this client, which played in the epoch before.
    pub fn is_left_out_of(&self, start: &EpochStart) -> bool {
        let listed = self.start.player_id.is_some_and(|seat| start.seats.contains(&seat));
        matches!(self.source, TickSource::Frozen(_)) && !listed
    }

    /// Whether its player may have their seat. Following the log is less work than rolling back, so
    /// a client that the others have had to leave behind also asks whether it can afford to.
    pub fn is_fit_to_play(&self) -> bool {
        let step_us = self.timeline.stepper.probes.cost_us.unwrap_or(0.0);
        let affordable = step_us * STEPS_PER_TICK <= G::TICK.as_micros() as f32;
        self.caught_up && (affordable || !self.counters.fell_behind || self.session().is_some())
    }

    /// Whether another update would simulate more right now.
    pub fn has_backlog(&self) -> bool {
        let hurried = matches!(self.source, TickSource::Joining(_))
            || (matches!(self.source, TickSource::Log) && !self.caught_up);
        hurried && !self.ended && self.timeline.tick() < self.timeline.logged.min(self.buffer.due())
    }

    /// How far catching up has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let end = self.timeline.logged.max(self.start.log_end.unwrap_or_default());
        (self.timeline.tick().0 as f32 / end.0.max(1) as f32).min(1.0)
    }

    /// Ticks predicted, or waiting in the jitter buffer.
    pub fn depth(&self) -> f32 {
        let buffered =
            || (f64::from(self.timeline.logged.0) - self.buffer.position).max(0.0) as f32;
        self.session().map_or_else(buffered, |session| session.depth() as f32)
    }

    pub fn picture(&self) -> Picture<G> {
        let position = match &self.source {
            TickSource::Session(session) => session.position,
            TickSource::Log if !self.ended => self.buffer.position,
            _ => f64::MAX,
        };
        self.shown.picture(position, &self.timeline.latest)
    }

    fn pong(&mut self, pong: &Pong) {
        self.counters.agreed = pong.agreed;
        // While the epoch runs, the room logs the same inputs that this peer confirms.
        if self.session().is_some_and(|session| session.uploaded.is_some()) {
            self.timeline.logged =
                self.timeline.logged.max(pong.log_end.min(self.timeline.log.end()));
        }
    }

    fn send_input(
        &mut self,
        seat: Option<Seat>,
        latch: &mut InputLatch<G>,
        uplink: &mut Uplink<G>,
        now: Duration,
    ) {
        match (seat, &mut self.input_clock) {
            // The log can give a player their seat a moment before the epoch that takes their presses.
            (Some(_), Some(_)) if self.caught_up && self.start.mode == Mode::Rollback => {}
            (Some(seat), Some(clock)) if self.caught_up && self.start.strict => {
                clock.send_commands(seat, latch, &self.buffer, self.timeline.logged, uplink, now);
            }
            (Some(seat), Some(clock)) if self.caught_up => {
                clock.send_changes(seat, latch, uplink, now)
            }
            // What is pressed without control of the seat must never reach the log later.
            _ if matches!(self.source, TickSource::Log) => latch.drop_presses(),
            _ => {}
        }
    }
}
