//! What to draw: two ticks, and how far between them the clock is.

use std::{sync::Arc, time::Duration};

use kickback_protocol::{Game, Tick};

use super::Moment;
use crate::{ClientEvent, event::Events};

/// The match as it should be drawn right now.
pub struct Picture<G: Game> {
    /// The tick before `current`.
    pub previous: Arc<G::View>,
    /// The newest tick. In rollback it rests on predictions.
    pub current: Arc<G::View>,
    /// How far the clock is from `previous` (0) to `current` (1). Blend them for smooth movement.
    pub fraction: f32,
    /// The last confirmed tick. Show the score from this one, and no rollback will take it back.
    pub confirmed: Arc<G::View>,
}

/// The last two ticks that were due.
pub(crate) struct LastTwo<G: Game> {
    previous: Arc<Moment<G>>,
    pub current: Arc<Moment<G>>,
}

impl<G: Game> LastTwo<G> {
    pub fn new(first: &Arc<Moment<G>>) -> Self {
        LastTwo { previous: first.clone(), current: first.clone() }
    }

    pub fn tick(&self) -> Tick {
        self.current.tick
    }

    /// Moves on to `current`. If `previous` is not what was shown last, the past has been corrected.
    pub fn show(
        &mut self,
        [previous, current]: [&Arc<Moment<G>>; 2],
        events: &mut Events<G>,
        now: Duration,
    ) {
        if !Arc::ptr_eq(previous, &self.current) {
            let (shown, corrected) = (self.current.view.clone(), previous.view.clone());
            events.push_for_tick(|| ClientEvent::Corrected { shown, corrected, at: now });
        }
        (self.previous, self.current) = (previous.clone(), current.clone());
    }

    /// The picture at `position`, in ticks.
    pub fn picture(&self, position: f64, confirmed: &Moment<G>) -> Picture<G> {
        Picture {
            previous: self.previous.view.clone(),
            current: self.current.view.clone(),
            fraction: (position - f64::from(self.previous.tick.0)).clamp(0.0, 1.0) as f32,
            confirmed: confirmed.view.clone(),
        }
    }
}
