//! The match log. With the settings it is all that reaches the world:
//! `world(t) = simulate(settings, log[..t])`.

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::{BotLevel, HASH_INTERVAL, Hex64, Input, MAX_SEATS, MAX_TICK, Seat, Span, Tick, Track};

/// The longest [`LogChunk`] that a room sends: 20 s, so at most 48 KB in the compact codec.
pub const MAX_CHUNK_TICKS: u32 = 1200;

/// A rare change that is not an input. It applies before its tick's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A player controls the seat. Its character appears if it had none.
    SeatTaken(Seat),
    /// A bot inside the simulation controls the seat. Its character appears if it had none.
    SeatToBot(Seat, BotLevel),
    /// The seat's character leaves the world.
    SeatFreed(Seat),
    /// The world is built anew for a kick-off, so that peers that disagreed agree again.
    Restart {
        /// The last agreed score.
        score: [u8; 2],
        /// The last agreed match clock: ticks played.
        clock: u32,
    },
}

/// One entry of the log: all that the world needs for one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Each seat's input; neutral for seats that no player controls.
    pub inputs: [Input; MAX_SEATS],
    /// Usually none.
    pub events: Vec<Event>,
}

impl Step {
    /// The next tick if nobody does anything new.
    pub fn held(&self) -> Step {
        Step { inputs: self.inputs.map(Input::held), events: Vec::new() }
    }
}

/// A stretch of the log that can be read without what came before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogChunk {
    /// The first tick.
    pub from: Tick,
    /// The tick after the last.
    pub to: Tick,
    /// The inputs of each seat that was not neutral throughout.
    pub inputs: Vec<(Seat, Span)>,
    /// The events, in order.
    pub events: Vec<(Tick, Event)>,
}

impl LogChunk {
    /// The entry for each tick from `from` to `to`, or `None` if the chunk is not well formed.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let ordered = self.events.is_sorted_by_key(|event| event.0);
        if self.from > self.to || self.to > MAX_TICK || !ordered {
            return None;
        }
        let tracks = std::array::from_fn(|_| Track::starting_at(self.from));
        let mut log = Log { tracks, events: self.events.clone(), checksums: Vec::new() };
        for (seat, span) in &self.inputs {
            log.tracks[seat.index()].extend(span, self.to).then_some(())?;
        }
        Some(self.from.until(self.to).map(|tick| log.step(tick)).collect())
    }
}

/// Every confirmed input and event of a match so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    tracks: [Track; MAX_SEATS],
    events: Vec<(Tick, Event)>,
    /// One for each hashed tick. Each covers the one before it, and the entries since.
    checksums: Vec<Hex64>,
}

impl Log {
    /// The number of entries, which is the tick that the world reaches with them.
    pub fn end(&self) -> Tick {
        self.tracks[0].end()
    }

    /// How many input changes and events it stores, which is what it costs in memory.
    pub fn changes(&self) -> usize {
        self.events.len() + self.tracks.iter().map(Track::changes).sum::<usize>()
    }

    /// Adds the next entry.
    pub fn push(&mut self, step: &Step) {
        let tick = self.end();
        self.events.extend(step.events.iter().map(|&event| (tick, event)));
        for (track, input) in self.tracks.iter_mut().zip(step.inputs) {
            track.push(input);
        }
        let end = self.end();
        if end.is_hashed() {
            let covered = (self.checksums.last(), self.chunk(end - HASH_INTERVAL, end));
            let bytes = postcard::to_stdvec(&covered).expect("a chunk is plain data");
            self.checksums.push(Hex64(SipHasher13::new().hash(&bytes)));
        }
    }

    /// Stands for every entry before `tick`, if that is a hashed tick which the log reaches.
    pub fn checksum(&self, tick: Tick) -> Option<Hex64> {
        let index = tick.is_hashed().then(|| tick.0 / HASH_INTERVAL - 1)?;
        self.checksums.get(index as usize).copied()
    }

    /// The entry for `tick`. Past the end, movement is held.
    pub fn step(&self, tick: Tick) -> Step {
        Step {
            inputs: self.tracks.each_ref().map(|track| track.at(tick)),
            events: self.events_in(tick, tick + 1).iter().map(|event| event.1).collect(),
        }
    }

    /// Forgets the entries from `end` on.
    pub fn truncate(&mut self, end: Tick) {
        self.events.retain(|event| event.0 < end);
        self.checksums.truncate((end.0 / HASH_INTERVAL) as usize);
        self.tracks.iter_mut().for_each(|track| track.truncate(end));
    }

    /// The entries from `from` up to `to`, as far as the log has them.
    pub fn chunk(&self, from: Tick, to: Tick) -> LogChunk {
        let to = to.min(self.end()).max(from);
        let spans = Seat::ALL.map(|seat| (seat, self.tracks[seat.index()].span(from, to)));
        let active = |(_, span): &(Seat, Span)| span.runs.iter().any(|run| run.1 != Input::NEUTRAL);
        let inputs = spans.into_iter().filter(active).collect();
        LogChunk { from, to, inputs, events: self.events_in(from, to).to_vec() }
    }

    fn events_in(&self, from: Tick, to: Tick) -> &[(Tick, Event)] {
        let before = |tick| self.events.partition_point(|event| event.0 < tick);
        &self.events[before(from)..before(to)]
    }
}
