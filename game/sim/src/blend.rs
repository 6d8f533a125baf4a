//! The view between two ticks, for drawing. Nothing here reaches the world.

use rapier3d::math::{Rotation, Vector};

use crate::{Body, Character, Phase, Pose, View, tuning::*};

impl View {
    /// The view at `t` of the way from this one (0) to `next` (1). Poses, velocities, facing and
    /// cooldown are blended; the rest, effects included, is `next`'s. A body that was moved by a
    /// kick-off or another rule is at once where `next` has it.
    pub fn blend(&self, next: &View, t: f32) -> View {
        let mut view = next.clone();
        if self.bodies.len() != next.bodies.len() || self.kicks_off_before(next) {
            return view;
        }
        let seconds = next.tick.0.abs_diff(self.tick.0).max(1) as f32 * TICK_SECONDS;
        for (body, from) in view.bodies.iter_mut().zip(&self.bodies) {
            if body != from && !from.teleports_to(body, seconds) {
                *body = from.blend(body, t);
            }
        }
        for character in &mut view.characters {
            if let Some(from) = self.characters.iter().find(|from| from.seat == character.seat) {
                *character = from.blend(character, t);
            }
        }
        view
    }

    /// Whether everything was put back in its place between this view and `next`.
    fn kicks_off_before(&self, next: &View) -> bool {
        match (self.status.phase, next.status.phase) {
            (Phase::KickOff(before), Phase::KickOff(after)) => after > before,
            (_, phase) => matches!(phase, Phase::KickOff(_)),
        }
    }
}

impl Body {
    /// Whether `next` is further away than any body can travel in this many seconds.
    pub fn teleports_to(&self, next: &Body, seconds: f32) -> bool {
        let distance = Vector::from(self.pose.position).distance(next.pose.position.into());
        distance > TOP_SPEED * (seconds + TICK_SECONDS)
    }

    fn blend(&self, next: &Body, t: f32) -> Body {
        let mix = |from: [f32; 3], to: [f32; 3]| Vector::from(from).lerp(to.into(), t);
        let [from, to] = [self, next].map(|body| Rotation::from_array(body.pose.rotation));
        Body {
            pose: Pose::new(mix(self.pose.position, next.pose.position), from.lerp(to, t)),
            velocity: mix(self.velocity, next.velocity).into(),
            spin: mix(self.spin, next.spin).into(),
        }
    }
}

impl Character {
    fn blend(&self, next: &Character, t: f32) -> Character {
        let [from, to] = [self.facing, next.facing].map(rapier3d::glamx::Vec2::from);
        let facing = from.lerp(to, t).normalize_or(to).into();
        // It only runs down smoothly; a kick fills it at once.
        let cooldown = next.cooldown.max(self.cooldown + (next.cooldown - self.cooldown) * t);
        Character { facing, cooldown, ..*next }
    }
}

/// How far a body is drawn from where it is, after a rollback has moved it.
#[derive(Clone, Copy, Default)]
pub struct Offset {
    shift: Vector,
    turn: Rotation,
}

impl Offset {
    /// The offset that goes on drawing a body in the same place, now that `corrected` replaces `shown`.
    pub fn after(self, shown: &Pose, corrected: &Pose) -> Offset {
        let [old, new] = [shown, corrected].map(|pose| Rotation::from_array(pose.rotation));
        Offset {
            shift: self.shift + Vector::from(shown.position) - Vector::from(corrected.position),
            turn: (self.turn * old * new.inverse()).normalize(),
        }
    }

    /// In metres.
    pub fn length(self) -> f32 {
        self.shift.length()
    }

    /// This share of it, from 0 to 1.
    pub fn times(self, share: f32) -> Offset {
        Offset { shift: self.shift * share, turn: Rotation::IDENTITY.lerp(self.turn, share) }
    }

    /// Where to draw a body that is at `pose`.
    pub fn apply(self, pose: &Pose) -> Pose {
        let rotation = self.turn * Rotation::from_array(pose.rotation);
        Pose::new(Vector::from(pose.position) + self.shift, rotation)
    }
}
