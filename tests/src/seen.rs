//! What a room has told one of its members, kept so that a test can ask about it.

use std::fmt;

use kickback_protocol::{FrameInput, LogChunk};
use kickback_sim::{Event, SEATS, Step};
use serde::Deserialize;
use serde_json::Value;

use crate::Tag;

/// What the room has told a [`JsonClient`](crate::JsonClient) so far.
#[derive(Default)]
pub struct Seen {
    /// The latest tick whose hash the room has accepted.
    pub agreed: u32,
    /// The latest `Lobby`.
    pub lobby: Value,
    /// The match's log, which comes as frames in lockstep and as chunks in rollback.
    log: Vec<Step>,
    /// The messages that do not come in a stream, each with the tick at which it came.
    news: Vec<(u32, Tag, Value)>,
}

impl Seen {
    /// How far the match has got: the length of its log.
    pub fn tick(&self) -> u32 {
        self.log.len() as u32
    }

    /// The bodies of all the messages of one kind, oldest first.
    pub fn all(&self, kind: Tag) -> Vec<&Value> {
        self.news.iter().filter(|(_, tag, _)| *tag == kind).map(|(_, _, body)| body).collect()
    }

    /// The players in the latest `Lobby`.
    pub fn players(&self) -> &[Value] {
        self.lobby["players"].as_array().map_or(&[], Vec::as_slice)
    }

    /// For how many ticks, from `since` on, a player has had the seat.
    pub fn ticks_in_control(&self, seat: u8, since: u32) -> u32 {
        let seat = SEATS[usize::from(seat)];
        let (mut in_control, mut ticks) = (false, 0);
        for (tick, step) in (0..).zip(&self.log) {
            for event in &step.events {
                match *event {
                    Event::SeatTaken(which) if which == seat => in_control = true,
                    Event::SeatAbsent(which, _) | Event::SeatFreed(which) if which == seat => {
                        in_control = false;
                    }
                    _ => {}
                }
            }
            ticks += u32::from(in_control && tick >= since);
        }
        ticks
    }

    /// For how many ticks, from `since` on, the match has gone on without the seat's player.
    pub fn ticks_without(&self, seat: u8, since: u32) -> u32 {
        self.tick().saturating_sub(since) - self.ticks_in_control(seat, since)
    }

    /// How often, from `since` on, the seat's input has changed. What a stand-in bot does is worked
    /// out by each client and is not in the log, so these are the player's own moves.
    pub fn moves(&self, seat: u8, since: u32) -> usize {
        let input = |step: &Step| step.inputs[usize::from(seat)];
        let pairs = self.log.windows(2).skip(since as usize);
        pairs.filter(|pair| input(&pair[0]) != input(&pair[1])).count()
    }

    pub(crate) fn note(&mut self, tag: Tag, body: &Value) {
        match tag {
            Tag::FRAME_INPUT => {
                let frame = FrameInput::deserialize(body).expect("a frame");
                let steps = frame.steps(self.log.last().unwrap_or(&Step::default()));
                self.extend_log(2 * frame.frame.0, steps);
            }
            Tag::LOG_CHUNK => {
                let chunk = LogChunk::deserialize(body).expect("a chunk");
                self.extend_log(chunk.from.0, chunk.steps().expect("a sound chunk"));
            }
            Tag::PONG => self.agreed = body["agreed"].as_u64().unwrap_or(0) as u32,
            Tag::LOBBY => self.lobby = body.clone(),
            Tag::FORWARD => {}
            _ => self.news.push((self.tick(), tag, body.clone())),
        }
    }

    fn extend_log(&mut self, from: u32, steps: impl IntoIterator<Item = Step>) {
        let known = self.tick().checked_sub(from).expect("the log has no gap");
        self.log.extend(steps.into_iter().skip(known as usize));
    }
}

/// The story of the match, for a test that has failed.
impl fmt::Display for Seen {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (tick, tag, body) in &self.news {
            writeln!(out, "at tick {tick}: {tag:?} {body}")?;
        }
        for (tick, step) in self.log.iter().enumerate().filter(|(_, step)| !step.events.is_empty())
        {
            writeln!(out, "in the log at tick {tick}: {:?}", step.events)?;
        }
        writeln!(out, "now at tick {}, agreed to {}: {}", self.tick(), self.agreed, self.lobby)
    }
}
