//! Turns simulated ticks into what is drawn: interpolated, with a rollback's corrections eased out,
//! each effect played once, and only confirmed goals on the scoreboard.

use std::{collections::HashMap, time::Duration};

use kickback_netcode::Picture;
use kickback_protocol::Tick;
use kickback_sim::{Effect, EffectKind, Offset, View, World};

/// A correction shrinks to a third in this time.
const EASING: Duration = Duration::from_millis(90);
/// A body that is further out than this, in metres, was moved on purpose and is not slid there.
const TELEPORT: f32 = 3.0;
/// An effect this many ticks after one of its kind is the same one, shifted by a rollback.
const SAME_EFFECT: u32 = 10;
/// Effects wait for the next drawn frame. When nothing draws, the rest are dropped.
const MAX_WAITING_EFFECTS: usize = 128;

#[derive(Default)]
pub(crate) struct Presenter {
    /// For each body, how far what was drawn is from the corrected world. Empty if nowhere.
    offsets: Vec<Offset>,
    eased: Duration,
    played: HashMap<EffectKind, Tick>,
    waiting: Vec<Effect>,
}

impl Presenter {
    /// A tick that was `shown` has turned out as `corrected`. The bodies stay where they were drawn.
    pub fn correct(&mut self, shown: &View, corrected: &View, now: Duration) {
        self.ease(now);
        self.offsets.resize(corrected.bodies.len(), Offset::default());
        for (offset, (old, new)) in
            self.offsets.iter_mut().zip(shown.bodies.iter().zip(&corrected.bodies))
        {
            let after = offset.after(&old.pose, &new.pose);
            *offset = if after.length() < TELEPORT { after } else { Offset::default() };
        }
    }

    /// Plays a tick's effects, unless they were played when it was simulated before.
    pub fn play(&mut self, view: &View, confirmed: bool) {
        for effect in view
            .effects
            .iter()
            .filter(|effect| confirmed || !matches!(effect.kind, EffectKind::Goal(_)))
        {
            let repeated =
                self.played.get(&effect.kind).is_some_and(|&last| view.tick <= last + SAME_EFFECT);
            if !repeated && self.waiting.len() < MAX_WAITING_EFFECTS {
                self.played.insert(effect.kind, view.tick);
                self.waiting.push(*effect);
            }
        }
    }

    pub fn drop_effects(&mut self) {
        self.waiting.clear();
    }

    pub fn view(&mut self, picture: &Picture<World>, now: Duration) -> View {
        let mut view = picture.previous.blend(&picture.current, picture.fraction);
        self.ease(now);
        for (body, offset) in view.bodies.iter_mut().zip(&self.offsets) {
            body.pose = offset.apply(&body.pose);
        }
        view.status = picture.confirmed.status.clone();
        view.effects = std::mem::take(&mut self.waiting);
        view
    }

    fn ease(&mut self, now: Duration) {
        let left =
            (-(now - std::mem::replace(&mut self.eased, now)).div_duration_f32(EASING)).exp();
        self.offsets.iter_mut().for_each(|offset| *offset = offset.times(left));
    }
}
