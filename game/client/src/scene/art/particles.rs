//! Dust, sparks, shock rings and confetti, set off by the view's effects.

use std::{f32::consts::TAU, sync::Arc};

use bevy::prelude::*;
use kickback_sim::{Effect, EffectKind, Role, Scene, Team, View};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Kept, dice, palette::*};
use crate::scene::{Shown, picture::DrawList, reading};

/// More than this, and the oldest go.
const MAX_PARTICLES: usize = 700;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A round cloud that slows and shrinks.
    Puff,
    /// A streak along its path.
    Spark,
    /// A scrap that falls fast.
    Chip,
    /// A scrap that flutters down.
    Confetti,
    /// A ring that grows.
    Ring,
    /// The flash of a hit.
    Star,
}

#[derive(Clone, Copy)]
struct Particle {
    kind: Kind,
    position: Vec3,
    velocity: Vec3,
    color: LinearRgba,
    /// In metres.
    size: f32,
    /// In seconds.
    lifetime: f32,
    age: f32,
    /// In radians.
    twist: f32,
}

pub struct Particles {
    live: Vec<Particle>,
    dice: Pcg32,
}

pub fn paint(
    mut kept: Local<Kept<Arc<Scene>, Particles>>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else { return };
    let particles = kept.get(view.scene.clone(), || Particles { live: Vec::new(), dice: dice(0) });
    particles.live.retain_mut(|particle| particle.advance(time.delta_secs()));
    view.effects.iter().for_each(|effect| particles.set_off(effect, view));
    let surplus = particles.live.len().saturating_sub(MAX_PARTICLES);
    particles.live.drain(..surplus);
    particles.live.iter().for_each(|particle| particle.draw(&mut picture));
}

impl Particles {
    fn set_off(&mut self, effect: &Effect, view: &View) {
        let (at, strength) = (Vec3::from(effect.position), effect.strength.clamp(0.0, 1.0));
        let feet = |seat| {
            let body = reading::character(view, Some(seat)).map(|(_, body)| body);
            body.map_or(at, |body| body.position - Vec3::Y * (body.half().y - 0.2))
        };
        let some = |most: f32| (most * (0.3 + 0.7 * strength)) as u32;
        match effect.kind {
            EffectKind::Jump(seat) => self.burst(Kind::Puff, feet(seat), 5, 4.0, 0.22, CHALK),
            EffectKind::Land(seat) => {
                self.burst(Kind::Puff, feet(seat), some(12.0), 6.5, 0.26, CHALK)
            }
            EffectKind::Dash(seat) => self.burst(Kind::Puff, feet(seat), 7, 7.0, 0.24, CHALK),
            EffectKind::Kick(seat) => {
                self.burst(
                    Kind::Ring,
                    at,
                    1,
                    0.0,
                    2.2,
                    team_color(Team::of(seat)).mix(&CHALK, 0.4),
                );
                self.burst(Kind::Star, at, 1, 0.0, 1.4, CHALK);
                self.burst(Kind::Spark, at, 14, 17.0, 0.09, GOLD);
            }
            EffectKind::Impact(body) => match reading::thing(view, body.into()).map(|it| it.role) {
                Some(Role::Crate) => {
                    self.burst(Kind::Chip, at, some(6.0), 7.0, 0.11, CRATE[0]);
                    self.burst(Kind::Puff, at, some(3.5), 4.0, 0.3, CREAM);
                }
                // The ring shows that a high ball met the unseen wall and did not just turn round.
                Some(Role::Ball) if strength > 0.25 => {
                    self.burst(Kind::Ring, at, 1, 0.0, 1.4 + 1.4 * strength, CHALK);
                    self.burst(Kind::Spark, at, some(9.0), 13.0, 0.06, CHALK);
                }
                _ => self.burst(Kind::Spark, at, some(9.0), 6.0 + 8.0 * strength, 0.05, CHALK),
            },
            EffectKind::Goal(team) => {
                // Smaller on the table, where goals are small and many.
                let size = view.scene.goal_size.map_or(1.0, |size| size[0] / 4.0).min(1.0);
                let color = team_color(team);
                self.burst(Kind::Ring, at, 1, 0.0, 9.0 * size, color);
                self.burst(Kind::Star, at, 1, 0.0, 5.0 * size, GOLD);
                self.burst(Kind::Spark, at, 40, 42.0 * size, 0.2 * size, GOLD);
                for color in [color, color, color].into_iter().chain(PARTY) {
                    let count = (45.0 * size) as u32;
                    self.burst(Kind::Confetti, at, count, 30.0 * size, 0.07 + 0.13 * size, color);
                }
            }
        }
    }

    /// Throws out `count` particles at up to `speed` m/s.
    fn burst(&mut self, kind: Kind, at: Vec3, count: u32, speed: f32, size: f32, color: Color) {
        let (lifetime, rise) = match kind {
            Kind::Puff => (0.5, 0.05..0.35),
            Kind::Spark => (0.32, -0.2..1.1),
            Kind::Chip => (0.7, 0.4..1.3),
            Kind::Confetti => (3.2, 0.15..1.4),
            Kind::Ring => (0.22 + size * 0.04, 0.0..0.1),
            Kind::Star => (0.12 + size * 0.03, 0.0..0.1),
        };
        for _ in 0..count {
            let (twist, rise) =
                (self.dice.random_range(0.0..TAU), self.dice.random_range(rise.clone()));
            let toward = Quat::from_rotation_y(twist) * Vec2::from_angle(rise).extend(0.0);
            self.live.push(Particle {
                kind,
                position: at,
                velocity: toward * speed * self.dice.random_range(0.35..1.0),
                color: color.into(),
                size: size * self.dice.random_range(0.75..1.2),
                lifetime: lifetime * self.dice.random_range(0.7..1.2),
                age: 0.0,
                twist,
            });
        }
    }
}

impl Particle {
    /// Returns whether it is still there.
    fn advance(&mut self, seconds: f32) -> bool {
        // The share of its speed lost in a second, and the pull downward in m/s².
        let (drag, gravity) = match self.kind {
            Kind::Chip => (0.5, 22.0),
            Kind::Confetti => (2.2, 6.0),
            _ => (5.0, -2.0),
        };
        self.position += self.velocity * seconds;
        self.position.y = self.position.y.max(0.06);
        self.velocity = self.velocity * (-drag * seconds).exp() - Vec3::Y * gravity * seconds;
        self.age += seconds;
        self.age < self.lifetime
    }

    fn draw(&self, picture: &mut DrawList) {
        let (at, color, done) = (self.position, self.color, self.age / self.lifetime);
        let to_eye = (picture.eye - at).normalize_or(Vec3::Z);
        let (right, up) = to_eye.any_orthonormal_pair();
        let around = |step: u32, steps: u32, radius: f32| {
            let out = Vec2::from_angle(self.twist + step as f32 / steps as f32 * TAU) * radius;
            (at + right * out.x + up * out.y, color)
        };
        // They shrink away where they could fade, which suits solid colours and needs no sorting.
        let size = self.size * (1.0 - done.powi(3));
        let sketch = &mut picture.sketch;
        match self.kind {
            Kind::Puff => sketch.fan((0..16).map(|step| around(step, 16, size * (0.6 + done)))),
            Kind::Spark => {
                let tail = self.velocity * 0.045;
                let side = tail.cross(to_eye).normalize_or_zero() * size;
                sketch.fan([tail * 0.4, side, -tail, -side].map(|offset| (at + offset, color)));
            }
            Kind::Chip | Kind::Confetti => {
                let spin = self.twist + self.age * 7.0;
                let turn = Quat::from_euler(EulerRot::YXZ, self.twist * 5.0, spin, spin * 0.6);
                let vertices = [(1.0, 0.6), (-1.0, 0.6), (-1.0, -0.6), (1.0, -0.6)];
                sketch.fan(vertices.map(|(x, y)| (at + turn * vec3(x, y, 0.0) * size, color)));
            }
            Kind::Ring => {
                let outer = self.size * (1.0 - 0.75 * (1.0 - done).powi(2));
                let edges = [(outer * (0.65 + 0.3 * done), 0.0), (outer, 1.0 - done * done)];
                let edge =
                    |step, (radius, alpha)| (around(step, 32, radius).0, color.with_alpha(alpha));
                sketch.ribbon((0..=32).map(|step| edges.map(|it| edge(step, it))));
            }
            Kind::Star => {
                let point = |step| around(step, 14, size * if step % 2 == 0 { 1.0 } else { 0.42 });
                sketch.fan([(at, color)].into_iter().chain((0..=14).map(point)));
            }
        }
    }
}
