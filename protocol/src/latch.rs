//! The latch that keeps a press from being lost or doubled.

use std::collections::VecDeque;

use derive_where::derive_where;

use crate::{Game, GameExt};

/// More presses than this, waiting for a tick each, are a stuck device or a flood.
const MAX_QUEUED_PRESSES: usize = 128;

/// Turns input that arrives at any rate into one input a tick or frame. The newest held part wins,
/// however many presses wait, and each press comes out exactly once, in order.
#[derive_where(Clone, Debug, Default)]
pub struct InputLatch<G: Game> {
    held: G::Input,
    presses: VecDeque<G::Input>,
}

impl<G: Game> InputLatch<G> {
    /// Takes over the held part of `input`, and queues its press.
    pub fn put(&mut self, input: G::Input) {
        self.held = G::held(input);
        if G::has_press(input) && self.presses.len() < MAX_QUEUED_PRESSES {
            self.presses.push_back(input);
        }
    }

    /// Returns a press that was taken but did not reach the log, to go out before the others.
    pub fn put_back(&mut self, input: G::Input) {
        if G::has_press(input) {
            self.presses.push_front(input);
        }
    }

    /// The input for the next tick or frame.
    pub fn take(&mut self) -> G::Input {
        G::with_press(self.held, self.presses.pop_front().unwrap_or_default())
    }

    /// The held part alone.
    pub fn held(&self) -> G::Input {
        self.held
    }

    /// Whether a press is waiting.
    pub fn has_press(&self) -> bool {
        !self.presses.is_empty()
    }

    /// Forgets waiting presses.
    pub fn drop_presses(&mut self) {
        self.presses.clear();
    }
}
