//! Lockstep's frame clock: gathers inputs, and closes a frame of two ticks at a time into the log.

use std::{collections::VecDeque, time::Duration};

use derive_where::derive_where;
use kickback_protocol::{
    Codec, Frame, FrameInput, Game, GameExt, InputLatch, Message, PlayerInput, Refusal, Refused,
    Seat, SeatInput, ServerMessage, Step, Tick,
};

use crate::{Output, ledger::Ledger, people::People};

/// How long past its time a strict frame waits for a command.
const STRICT_WAIT: Duration = Duration::from_millis(200);
/// A strict room stops waiting for a seat after this many misses in a row...
const MISSES_TOLERATED: u8 = 3;
/// ...and waits for it again once it has been on time for this many frames.
const FRAMES_TO_REGAIN: u8 = 30;
/// The furthest ahead that a command may be.
const MAX_FRAMES_AHEAD: u32 = 60;
const MAX_QUEUED_COMMANDS: usize = 256;
/// A game client speaks at least twice a second. One this silent has frozen, so its seat is absent.
const SILENCE: Duration = Duration::from_secs(3);
/// The others are told of each return, so a player gets their seat back no more often than this.
const RETURN_INTERVAL: Duration = Duration::from_millis(500);

#[derive_where(Default)]
struct Commands<G: Game> {
    latch: InputLatch<G>,
    /// For frames that are not open yet.
    ahead: VecDeque<(Frame, G::Input)>,
    /// The latest frame that has a command.
    latest: Option<Frame>,
    /// Misses in a row while awaited; frames on time in a row while not.
    streak: u8,
    given_up: bool,
}

impl<G: Game> Commands<G> {
    /// The input that closes `frame`.
    fn take(&mut self, frame: Frame, strict: bool) -> G::Input {
        while let Some((_, input)) = self.ahead.pop_front_if(|command| command.0 <= frame) {
            self.latch.put(input);
        }
        if !strict {
            return self.latch.take();
        }
        let (on_time, awaited) = (self.latest >= Some(frame), !self.given_up);
        self.streak = if on_time == awaited { 0 } else { self.streak + 1 };
        if self.streak == if awaited { MISSES_TOLERATED } else { FRAMES_TO_REGAIN } {
            (self.given_up, self.streak) = (awaited, 0);
        }
        // A late press stays in the latch, for the next frame that is not filled in.
        if awaited && !on_time { G::Input::default() } else { self.latch.take() }
    }
}

pub(crate) struct Frames<G: Game> {
    started: Duration,
    strict: bool,
    open: Frame,
    /// Commands for frames up to here may be left over from the room's last match.
    stale: Option<Frame>,
    previous: Step<G>,
    commands: Vec<Commands<G>>,
    next_return: Vec<Duration>,
}

impl<G: Game> Frames<G> {
    /// `last_match` is the tick at which the match before this one ended.
    pub fn new(strict: bool, last_match: Option<Tick>, now: Duration) -> Frames<G> {
        Frames {
            started: now,
            strict,
            open: Frame(0),
            stale: last_match.map(|end| Frame(Frame::of(end).0 + MAX_FRAMES_AHEAD)),
            previous: Step::default(),
            commands: G::seats().map(|_| Commands::default()).collect(),
            next_return: vec![now; G::SEATS],
        }
    }

    /// The player in `seat` asks for control. Says whether they may have it.
    pub fn may_enter(&mut self, seat: Seat, now: Duration) -> bool {
        let due = now >= self.next_return[seat.index()];
        if due {
            self.next_return[seat.index()] = now + RETURN_INTERVAL;
        }
        due
    }

    pub fn input(&mut self, message: &PlayerInput<G>) -> Result<(), Refused> {
        let commands = &mut self.commands[message.player_id.index()];
        let frame = message.frame.unwrap_or(self.open);
        if frame.0 > self.open.0 + MAX_FRAMES_AHEAD {
            if Some(frame) <= self.stale {
                return Ok(());
            }
            let detail = format!("input for frame {}, while {} is open", frame.0, self.open.0);
            return Err(Refused::because(Refusal::Violation, detail));
        }
        if frame <= self.open && commands.ahead.is_empty() {
            commands.latch.put(message.input);
        } else if commands.ahead.len() < MAX_QUEUED_COMMANDS {
            commands.ahead.push_back((frame, message.input));
        } else {
            return Err(Refusal::TooFast.into());
        }
        commands.latest = commands.latest.max(Some(frame));
        Ok(())
    }

    /// The player in `seat` has a new connection, which starts from neutral input.
    pub fn forget(&mut self, seat: Seat) {
        self.commands[seat.index()] = Commands::default();
    }

    /// When the open frame closes, unless a command arrives first. None after the last frame.
    pub fn deadline(&self, ledger: &Ledger<G>, people: &People<G>) -> Option<Duration> {
        let lacks_command = |seat: Seat| {
            let commands = &self.commands[seat.index()];
            let playing = ledger.is_played(seat) && people.roster.is_here(seat);
            playing && !commands.given_up && commands.latest < Some(self.open)
        };
        let waits = self.strict && G::seats().any(lacks_command);
        let wait = if waits { STRICT_WAIT } else { Duration::ZERO };
        (self.open.first_tick() < G::MAX_TICK).then(|| self.scheduled() + wait)
    }

    pub fn advance(&mut self, ledger: &mut Ledger<G>, people: &mut People<G>, now: Duration) {
        while self.deadline(ledger, people).is_some_and(|deadline| deadline <= now) {
            self.close(ledger, people, now);
        }
    }

    fn scheduled(&self) -> Duration {
        self.started + G::FRAME * (self.open.0 + 1)
    }

    fn close(&mut self, ledger: &mut Ledger<G>, people: &mut People<G>, now: Duration) {
        // Measured from the frame's own time, so that a server that stalled blames no player.
        let scheduled = self.scheduled();
        for seat in G::seats().filter(|&seat| ledger.is_played(seat)) {
            let frozen = people
                .roster
                .get(seat)
                .is_some_and(|o| o.simulates && o.heard + SILENCE < scheduled);
            if frozen && people.roster.is_here(seat) {
                people.roster.lapse(seat);
            }
        }

        let mut step = Step { events: ledger.take_events(people), ..Step::default() };
        for (seat, commands) in G::seats().zip(&mut self.commands) {
            if ledger.is_played(seat) {
                step.inputs[seat.index()] = commands.take(self.open, self.strict);
            } else {
                *commands = Commands::default();
            }
        }
        let held = step.held();
        ledger.log.push(&step);
        ledger.log.push(&held);

        let encode = |codec| {
            let changed =
                |seat: Seat| step.inputs[seat.index()] != self.previous.inputs[seat.index()];
            let listed =
                |&seat: &Seat| changed(seat) || (codec == Codec::Json && ledger.is_played(seat));
            let input =
                |seat: Seat| SeatInput { player_id: seat, input: step.inputs[seat.index()] };
            let players = G::seats().filter(listed).map(input).collect();
            ServerMessage::<G>::from(FrameInput {
                frame: self.open,
                players,
                events: step.events.clone(),
            })
            .encode(codec)
        };
        people.members.send_to_followers(encode);
        people
            .members
            .outputs
            .push_back(Output::FrameClosed { late: now.saturating_sub(scheduled) });
        self.previous = held;
        self.open.0 += 1;
    }
}
