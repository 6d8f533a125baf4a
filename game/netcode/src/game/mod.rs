//! One match on one client. Every client can follow the room's log, which is all that lockstep,
//! spectating and catching up need. A rollback player also runs a session while an epoch has them.

mod epochs;
mod follow;
mod repair;

use std::time::Duration;

use kickback_protocol::{
    Contradicted, EpochStart, FRAME, GameStart, InputLatch, InterimReport, MAX_TICK, MatchOver,
    Mode, Packet, Pong, Seat, ServerMessage, StateHash, TICK, Tick,
};
use kickback_sim::{Phase, View};

use crate::{
    Path, Record,
    lockstep::InputClock,
    playback::Playback,
    presenter::Presenter,
    report::Stalls,
    rollback::{Links, Session, Stopped},
    stepper::Stepper,
    timeline::Timeline,
    uplink::Uplink,
};

/// How long a session without a room outlasts its match.
const LINGER: Duration = Duration::from_secs(2);
/// A peer that rolls back simulates at least this many steps for each tick.
const STEPS_PER_TICK: f32 = 2.0;

/// Where this client's ticks come from.
enum Source {
    /// The room's log.
    Log,
    /// A rollback session.
    Session(Box<Session>),
    /// Nowhere: the session has stopped, and the next epoch is not announced.
    Frozen(Option<Stopped>),
    /// The room's log at full speed, up to the start of an epoch that this client plays in.
    Joining(EpochStart),
}

#[derive(Default)]
pub(crate) struct Tally {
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

pub(crate) struct Game {
    pub start: GameStart,
    pub timeline: Timeline,
    pub presenter: Presenter,
    pub links: Links,
    pub tally: Tally,
    pub result: Option<MatchOver>,
    source: Source,
    playback: Playback,
    /// Some while the log gives this client control of its seat. Only lockstep runs it.
    input_clock: Option<InputClock>,
    /// The room sends its log as it grows.
    subscribed: bool,
    caught_up: bool,
    /// The room wants hashes after this tick.
    report_after: Tick,
    over_since: Option<Duration>,
    pub ended: bool,
}

impl Game {
    pub fn new(
        start: GameStart,
        stepper: Stepper,
        record: bool,
        uplink: &mut Uplink,
        now: Duration,
    ) -> Game {
        let timeline = Timeline::new(&start, stepper, record);
        let mut game = Game {
            presenter: Presenter::new(timeline.latest.clone()),
            timeline,
            links: Links::default(),
            tally: Tally::default(),
            result: None,
            source: Source::Log,
            playback: Playback::new(Tick(0), now + FRAME, now),
            // The first frame says who plays, but a strict room already wants a command for it.
            input_clock: start.log_end.is_none().then(InputClock::default),
            subscribed: true,
            caught_up: true,
            report_after: Tick(0),
            over_since: None,
            ended: false,
            start: start.clone(),
        };
        game.rejoin(start, uplink, now);
        game
    }

    /// The room has announced this match on a new connection.
    pub fn rejoin(&mut self, start: GameStart, uplink: &mut Uplink, now: Duration) {
        if let Some(log_end) = start.log_end {
            self.stop_session();
            (self.source, self.input_clock, self.caught_up, self.report_after) =
                (Source::Log, None, false, log_end);
            self.playback = Playback::new(log_end, now + FRAME, now);
            self.fetch(uplink);
        }
        self.start = start;
    }

    /// This player now watches. Only seats hear of epochs, so no stop will come to end a session.
    pub fn lose_seat(&mut self, uplink: &mut Uplink, now: Duration) {
        if self.start.mode == Mode::Rollback && self.result.is_none() {
            let start = GameStart { log_end: Some(self.timeline.verified), ..self.start.clone() };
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

    pub fn session(&self) -> Option<&Session> {
        if let Source::Session(session) = &self.source { Some(session) } else { None }
    }

    fn session_mut(&mut self) -> Option<&mut Session> {
        if let Source::Session(session) = &mut self.source { Some(session) } else { None }
    }

    /// Takes a message about the match. False if it is not well formed.
    pub fn receive(
        &mut self,
        message: ServerMessage,
        latch: &mut InputLatch,
        uplink: &mut Uplink,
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
                let name =
                    Record::Name { tick: entry.tick, seat: entry.player_id, name: entry.name };
                if let Some(records) = &mut self.timeline.records {
                    records.push(name);
                }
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

    pub fn finish(&mut self, result: MatchOver) {
        self.stop_session();
        (self.source, self.input_clock, self.result) = (Source::Log, None, Some(result));
    }

    /// Without a room to say so, the match ends when its confirmed world does. The session runs a
    /// little longer, so that the other peers get the inputs to confirm that too.
    pub fn finish_alone(&mut self, now: Duration) {
        let status = &self.timeline.latest.status;
        if status.phase == Phase::Over && now > *self.over_since.get_or_insert(now) + LINGER {
            self.finish(MatchOver { score: status.score, void: None, verified: false });
        }
    }

    /// Closes the recording.
    pub fn end(&mut self) {
        if !std::mem::replace(&mut self.ended, true) {
            let end = Record::End(self.result.clone());
            if let Some(records) = &mut self.timeline.records {
                records.push(end);
            }
        }
    }

    pub fn update(
        &mut self,
        seat: Option<Seat>,
        latch: &mut InputLatch,
        uplink: &mut Uplink,
        now: Duration,
    ) {
        if self.ended {
            return;
        }
        if let Source::Joining(start) = &self.source {
            let start = start.clone();
            self.join_epoch(&start, seat, now);
        }
        let waiting = match &mut self.source {
            Source::Log => self.follow(now),
            Source::Frozen(_) | Source::Joining(_) => true,
            Source::Session(session) => {
                let progress =
                    session.simulate(latch, &mut self.timeline, &mut self.presenter, now);
                self.tally.rollbacks += u32::from(progress.rollback.is_some());
                self.tally.max_rollback =
                    self.tally.max_rollback.max(progress.rollback.unwrap_or(0));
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
        if !waiting
            && self.caught_up
            && self.presenter.current.tick > Tick(0)
            && (playing || seat.is_none())
        {
            self.tally.first_live_tick.get_or_insert(now);
        }
        let counts = self.tally.first_live_tick.is_some()
            && self.result.is_none()
            && self.timeline.tick() < MAX_TICK;
        self.tally.stalls.observe(waiting && counts, now);
        if self.result.is_some()
            && self.timeline.tick() >= self.timeline.verified
            && (self.subscribed || self.caught_up)
        {
            self.end();
        }
    }

    /// Whether this client is level with the match.
    pub fn is_caught_up(&self) -> bool {
        self.caught_up
    }

    /// Whether `start` leaves out this client, which played in the epoch before.
    pub fn is_left_out_of(&self, start: &EpochStart) -> bool {
        let listed = self.start.player_id.is_some_and(|seat| start.seats.contains(&seat));
        matches!(self.source, Source::Frozen(_)) && !listed
    }

    /// Whether its player may have their seat. Following the log is less work than rolling back, so
    /// a client that the others have had to leave behind also asks whether it can afford to.
    pub fn is_fit_to_play(&self) -> bool {
        let step_us = self.timeline.stepper.cost_us.unwrap_or(0.0);
        let affordable = step_us * STEPS_PER_TICK <= TICK.as_micros() as f32;
        self.caught_up && (affordable || !self.tally.fell_behind || self.session().is_some())
    }

    /// Whether another update would simulate more right now.
    pub fn has_backlog(&self) -> bool {
        let hurried = matches!(self.source, Source::Joining(_))
            || (matches!(self.source, Source::Log) && !self.caught_up);
        hurried
            && !self.ended
            && self.timeline.tick() < self.timeline.verified.min(self.playback.due())
    }

    /// How far catching up has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let goal = self.timeline.verified.max(self.start.log_end.unwrap_or_default());
        (self.timeline.tick().0 as f32 / goal.0.max(1) as f32).min(1.0)
    }

    /// Ticks predicted, or waiting in the jitter buffer.
    pub fn depth(&self) -> f32 {
        let buffered =
            || (f64::from(self.timeline.verified.0) - self.playback.position).max(0.0) as f32;
        self.session().map_or_else(buffered, |session| session.depth() as f32)
    }

    pub fn view(&mut self, now: Duration) -> View {
        let position = match &self.source {
            Source::Session(session) => session.position,
            Source::Log if !self.ended => self.playback.position,
            _ => f64::MAX,
        };
        self.presenter.view(position, &self.timeline.latest, now)
    }

    fn pong(&mut self, pong: &Pong) {
        self.tally.agreed = pong.agreed;
        // While the epoch runs, the room logs the same inputs that this peer confirms.
        if self.session().is_some_and(|session| session.uploaded.is_some()) {
            self.timeline.verified =
                self.timeline.verified.max(pong.log_end.min(self.timeline.log.end()));
        }
    }

    fn send_input(
        &mut self,
        seat: Option<Seat>,
        latch: &mut InputLatch,
        uplink: &mut Uplink,
        now: Duration,
    ) {
        match (seat, &mut self.input_clock) {
            // The log can give a player their seat a moment before the epoch that takes their presses.
            (Some(_), Some(_)) if self.caught_up && self.start.mode == Mode::Rollback => {}
            (Some(seat), Some(clock)) if self.caught_up && self.start.strict => {
                clock.send_commands(
                    seat,
                    latch,
                    &self.playback,
                    self.timeline.verified,
                    uplink,
                    now,
                );
            }
            (Some(seat), Some(clock)) if self.caught_up => {
                clock.send_changes(seat, latch, uplink, now)
            }
            // What is pressed without control of the seat must never reach the log later.
            _ if matches!(self.source, Source::Log) => latch.drop_presses(),
            _ => {}
        }
    }
}
