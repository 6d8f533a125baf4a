//! One seat's inputs over time: stored as changes, and sent as runs.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, GameExt, Tick};

/// An input on its first tick, then its held part alone for the rest of this many ticks.
#[derive_where(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Run<G: Game>(pub u32, pub G::Input);

/// A stretch of a [`Track`] that can be read without what came before it.
#[derive_where(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Span<G: Game> {
    /// The tick of the first input.
    pub from: Tick,
    /// The inputs.
    pub runs: Vec<Run<G>>,
}

impl<G: Game> Span<G> {
    /// The tick after the last input.
    pub fn end(&self) -> Tick {
        self.runs.iter().fold(self.from, |end, run| end + run.0)
    }
}

/// One seat's input for every tick before [`Track::end`]. Holding a key costs nothing.
#[derive_where(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track<G: Game> {
    end: Tick,
    changes: Vec<(Tick, G::Input)>,
}

impl<G: Game> Track<G> {
    /// A track that is neutral before `tick`.
    pub fn starting_at(tick: Tick) -> Track<G> {
        Track { end: tick, changes: Vec::new() }
    }

    /// The first tick without an input.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// The input at `tick`. Past the end, the last held part lasts.
    pub fn at(&self, tick: Tick) -> G::Input {
        match self.changes[..self.changes_before(tick + 1)].last() {
            Some(&(changed, input)) if changed == tick => input,
            Some(&(_, input)) => G::held(input),
            None => G::Input::default(),
        }
    }

    /// Adds the next tick's input.
    pub fn push(&mut self, input: G::Input) {
        if input != self.changes.last().map_or(G::Input::default(), |last| G::held(last.1)) {
            self.changes.push((self.end, input));
        }
        self.end = self.end + 1;
    }

    /// Forgets the inputs from `end` on.
    pub fn truncate(&mut self, end: Tick) {
        self.changes.truncate(self.changes_before(end));
        self.end = self.end.min(end);
    }

    /// The inputs from `from` up to `to`, as far as the track has them.
    pub fn span(&self, from: Tick, to: Tick) -> Span<G> {
        let to = to.min(self.end);
        if from >= to {
            return Span { from, runs: Vec::new() };
        }
        let inner = &self.changes[self.changes_before(from + 1)..self.changes_before(to)];
        let starts = std::iter::once((from, self.at(from))).chain(inner.iter().copied());
        let ends = inner.iter().map(|change| change.0).chain([to]);
        let runs = starts.zip(ends).map(|((start, input), end)| Run(end.since(start), input));
        Span { from, runs: runs.collect() }
    }

    /// Adds whatever `span` holds past the end; inputs that are already here never change. Returns
    /// false, and adds nothing, if the span leaves a gap or reaches past `limit` or the longest match.
    #[must_use]
    pub fn extend(&mut self, span: &Span<G>, limit: Tick) -> bool {
        if span.from > self.end || span.end() > limit.min(G::MAX_TICK) {
            return false;
        }
        let mut start = span.from;
        for &Run(ticks, input) in &span.runs {
            let end = start + ticks;
            if end > self.end {
                self.push(if start == self.end { input } else { G::held(input) });
                self.end = end;
            }
            start = end;
        }
        true
    }

    pub(crate) fn changes(&self) -> usize {
        self.changes.len()
    }

    fn changes_before(&self, tick: Tick) -> usize {
        self.changes.partition_point(|change| change.0 < tick)
    }
}
