//! The match log. With the settings it is all that reaches the state:
//! `state(t) = simulate(settings, seed, log[..t])`.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, GameExt, HASH_INTERVAL, Hex64, Seat, Span, Tick, Track, hash_of};

/// The longest [`LogChunk`] that a room sends.
pub const MAX_CHUNK_TICKS: u32 = 1200;

/// A rare change that is not an input. It applies before its tick's inputs.
#[derive_where(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Event<G: Game> {
    /// A player controls the seat: a newcomer, or one who is back. After a reconnect it may come
    /// for a seat that was taken already.
    SeatTaken(Seat),
    /// The seat is in the match, but nobody controls it, and its input is the default. Its player is
    /// away, or the room has filled it. It may never have been taken. A game can let a bot play it.
    #[serde(rename = "SeatToBot")]
    SeatAbsent(Seat, G::StandIn),
    /// The seat leaves the match.
    SeatFreed(Seat),
    /// The state is to be built anew, so that players who disagreed agree again. Only a game that
    /// [asks for it](Game::RESTARTS) gets this.
    Restart {
        /// The last agreed score.
        score: G::Score,
        /// The game's [clock](Game::clock) then.
        clock: u32,
    },
}

impl<G: Game> Event<G> {
    /// The seat that it is about.
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Event::SeatTaken(seat) | Event::SeatAbsent(seat, _) | Event::SeatFreed(seat) => {
                Some(seat)
            }
            Event::Restart { .. } => None,
        }
    }
}

/// One entry of the log: all that the game gets for one tick.
#[derive_where(Clone, Debug, PartialEq, Eq)]
pub struct Step<G: Game> {
    /// One for each of the game's seats, in order. It is the default unless a player controls it.
    pub inputs: Vec<G::Input>,
    /// Usually none.
    pub events: Vec<Event<G>>,
}

impl<G: Game> Step<G> {
    /// The next tick if nobody does anything new.
    pub fn held(&self) -> Self {
        Step { inputs: self.inputs.iter().copied().map(G::held).collect(), events: Vec::new() }
    }
}

impl<G: Game> Default for Step<G> {
    fn default() -> Self {
        Step { inputs: vec![G::Input::default(); G::SEATS], events: Vec::new() }
    }
}

/// A stretch of the log that can be read without what came before it.
#[derive_where(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct LogChunk<G: Game> {
    /// The first tick.
    pub from: Tick,
    /// The tick after the last.
    pub to: Tick,
    /// The inputs of each seat that was not neutral throughout.
    pub inputs: Vec<(Seat, Span<G>)>,
    /// The events, in order.
    pub events: Vec<(Tick, Event<G>)>,
}

impl<G: Game> LogChunk<G> {
    /// The entry for each tick from `from` to `to`, or `None` if the chunk is too long or not well formed.
    pub fn steps(&self) -> Option<Vec<Step<G>>> {
        let ordered = self.events.is_sorted_by_key(|event| event.0);
        let bounded = (self.from..=G::MAX_TICK.min(self.from + MAX_CHUNK_TICKS)).contains(&self.to);
        if !bounded || !ordered || self.check_seats().is_err() {
            return None;
        }
        let tracks = vec![Track::starting_at(self.from); G::SEATS];
        let mut log = Log { tracks, events: self.events.clone(), checksums: Vec::new() };
        for (seat, span) in &self.inputs {
            log.tracks[seat.index()].extend(span, self.to).then_some(())?;
        }
        Some(self.from.until(self.to).map(|tick| log.step(tick)).collect())
    }
}

/// Every confirmed input and event of a match so far.
#[derive_where(Clone, Debug, PartialEq, Eq)]
pub struct Log<G: Game> {
    tracks: Vec<Track<G>>,
    events: Vec<(Tick, Event<G>)>,
    /// One for each hashed tick. Each covers the one before it, and the entries since.
    checksums: Vec<Hex64>,
}

impl<G: Game> Default for Log<G> {
    fn default() -> Self {
        Log { tracks: vec![Track::default(); G::SEATS], events: Vec::new(), checksums: Vec::new() }
    }
}

impl<G: Game> Log<G> {
    /// The number of entries, which is the tick that the state reaches with them.
    pub fn end(&self) -> Tick {
        self.tracks[0].end()
    }

    /// How many input changes and events it stores, which is what it costs in memory.
    pub fn changes(&self) -> usize {
        self.events.len() + self.tracks.iter().map(Track::changes).sum::<usize>()
    }

    /// Adds the next entry.
    pub fn push(&mut self, step: &Step<G>) {
        let tick = self.end();
        self.events.extend(step.events.iter().map(|&event| (tick, event)));
        for (track, &input) in self.tracks.iter_mut().zip(&step.inputs) {
            track.push(input);
        }
        let end = self.end();
        if end.is_hashed() {
            let covered = (self.checksums.last(), self.chunk(end - HASH_INTERVAL, end));
            self.checksums.push(hash_of(&covered));
        }
    }

    /// Stands for every entry before `tick`, if that is a hashed tick which the log reaches.
    pub fn checksum(&self, tick: Tick) -> Option<Hex64> {
        let index = tick.is_hashed().then(|| tick.0 / HASH_INTERVAL - 1)?;
        self.checksums.get(index as usize).copied()
    }

    /// One seat's input at `tick`.
    pub fn input(&self, seat: Seat, tick: Tick) -> G::Input {
        self.tracks[seat.index()].at(tick)
    }

    /// The entry for `tick`. Past the end, the inputs are held.
    pub fn step(&self, tick: Tick) -> Step<G> {
        Step {
            inputs: self.tracks.iter().map(|track| track.at(tick)).collect(),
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
    pub fn chunk(&self, from: Tick, to: Tick) -> LogChunk<G> {
        let to = to.min(self.end()).max(from);
        let spans = G::seats().map(|seat| (seat, self.tracks[seat.index()].span(from, to)));
        let active =
            |(_, span): &(Seat, Span<G>)| span.runs.iter().any(|run| run.1 != G::Input::default());
        let inputs = spans.filter(active).collect();
        LogChunk { from, to, inputs, events: self.events_in(from, to).to_vec() }
    }

    fn events_in(&self, from: Tick, to: Tick) -> &[(Tick, Event<G>)] {
        let before = |tick| self.events.partition_point(|event| event.0 < tick);
        &self.events[before(from)..before(to)]
    }
}
