//! Turns simulated ticks into what is drawn: interpolated, with a rollback's corrections eased out,
//! each effect played once, and only confirmed goals on the scoreboard.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bevy::math::{Quat, Vec3};
use kickback_protocol::Tick;
use kickback_sim::{Effect, EffectKind, View};

/// A correction shrinks to a third in this time.
const EASING: Duration = Duration::from_millis(90);
/// A body that is further out than this, in metres, was moved on purpose and is not slid there.
const TELEPORT: f32 = 3.0;
/// An effect this many ticks after one of its kind is the same one, shifted by a rollback.
const SAME_EFFECT: u32 = 10;
/// Effects wait for the next drawn frame. When nothing draws, the rest are dropped.
const MAX_WAITING_EFFECTS: usize = 128;

pub(crate) struct Presenter {
    previous: Arc<View>,
    pub current: Arc<View>,
    /// For each body, how far what was drawn is from the corrected world. Empty if nowhere.
    errors: Vec<(Vec3, Quat)>,
    eased: Duration,
    played: HashMap<EffectKind, Tick>,
    waiting: Vec<Effect>,
}

impl Presenter {
    pub fn new(view: Arc<View>) -> Presenter {
        let (errors, eased, played, waiting) = Default::default();
        Presenter { previous: view.clone(), current: view, errors, eased, played, waiting }
    }

    /// Moves on to `current`. If `previous` is not what was shown last, the past has been corrected.
    pub fn show(&mut self, previous: &Arc<View>, current: &Arc<View>, now: Duration) {
        if !Arc::ptr_eq(previous, &self.current) {
            self.ease(now);
            self.errors.resize(previous.bodies.len(), Default::default());
            for (error, (old, new)) in
                self.errors.iter_mut().zip(self.current.bodies.iter().zip(&previous.bodies))
            {
                let shift = error.0 + Vec3::from(old.pose.position) - Vec3::from(new.pose.position);
                let turn = error.1
                    * Quat::from_array(old.pose.rotation)
                    * Quat::from_array(new.pose.rotation).inverse();
                *error = if shift.length() < TELEPORT {
                    (shift, turn.normalize())
                } else {
                    Default::default()
                };
            }
        }
        (self.previous, self.current) = (previous.clone(), current.clone());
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

    /// The picture at `position`, in ticks.
    pub fn view(&mut self, position: f64, confirmed: &View, now: Duration) -> View {
        let fraction = (position - f64::from(self.previous.tick.0)).clamp(0.0, 1.0);
        let mut view = self.previous.blend(&self.current, fraction as f32);
        self.ease(now);
        for (body, (shift, turn)) in view.bodies.iter_mut().zip(&self.errors) {
            body.pose.position = (Vec3::from(body.pose.position) + *shift).into();
            body.pose.rotation = (*turn * Quat::from_array(body.pose.rotation)).to_array();
        }
        view.status = confirmed.status.clone();
        view.effects = std::mem::take(&mut self.waiting);
        view
    }

    fn ease(&mut self, now: Duration) {
        let left =
            (-(now - std::mem::replace(&mut self.eased, now)).div_duration_f32(EASING)).exp();
        for (shift, turn) in &mut self.errors {
            (*shift, *turn) = (*shift * left, Quat::IDENTITY.lerp(*turn, left));
        }
    }
}
