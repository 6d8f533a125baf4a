//! Acts out the characters: their stride, lean, squash and faces. None of it reaches the world.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{math::Affine3A, prelude::*};
use kickback_sim::{Character, EffectKind, Phase, SEAT_COUNT, Status, Team};

use super::{
    Kept,
    bean::{Beans, Mood, RADIUS},
    palette::*,
};
use crate::scene::{
    Shown,
    picture::{DrawList, Layer},
    reading::{self, Thing},
};

/// The speed at which a stride is at its longest, in m/s.
const FULL_STRIDE_SPEED: f32 = 8.0;
/// Radians of the walking cycle for each metre run.
const STRIDE_RATE: f32 = 2.1;
/// In seconds.
const BLINK_EVERY: f32 = 3.7;

/// A stretch or a squash that rings out like jelly.
#[derive(Clone, Copy, Default)]
pub struct Wobble {
    stretch: f32,
    seconds: f32,
}

impl Wobble {
    /// Stretches by this share of the height; less than 0 squashes.
    pub fn strike(&mut self, stretch: f32) {
        *self = Wobble { stretch, seconds: 0.0 };
    }

    pub fn age(&mut self, seconds: f32) {
        self.seconds += seconds;
    }

    /// Stretched along y, at the same volume.
    pub fn scale(self) -> Vec3 {
        let tall = 1.0 + self.stretch * (-7.0 * self.seconds).exp() * (18.0 * self.seconds).cos();
        Vec3::splat(tall.sqrt().recip()).with_y(tall)
    }
}

/// What a character remembers between frames.
#[derive(Clone, Copy, Default)]
pub struct Actor {
    wobble: Wobble,
    /// Goes by distance, so that the feet stop when a replay is paused.
    stride: f32,
    last_position: Vec3,
    /// From 0 to 1.
    pace: f32,
    airborne: f32,
    lean: f32,
}

pub fn paint(
    mut kept: Local<Kept<(f32, bool), Beans>>,
    mut actors: Local<[Actor; SEAT_COUNT]>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else { return };
    actors.iter_mut().for_each(|actor| actor.wobble.age(time.delta_secs()));
    for effect in &view.effects {
        let (seat, stretch) = match effect.kind {
            EffectKind::Jump(seat) => (seat, 0.32),
            EffectKind::Land(seat) => (seat, -0.16 - 0.24 * effect.strength.clamp(0.0, 1.0)),
            EffectKind::Dash(seat) | EffectKind::Kick(seat) => (seat, -0.24),
            _ => continue,
        };
        actors[seat.index()].wobble.strike(stretch);
    }
    let Some((_, first)) = reading::characters(view).next() else { return };
    let waist = (first.half().y / first.half().x - 1.0).max(0.0) * RADIUS;
    let plain = picture.is_plain();
    let beans = kept.get((waist, plain), || Beans::new(waist, plain));
    let ball = reading::ball(view).map(|ball| ball.position);
    for (character, body) in reading::characters(view) {
        let actor = &mut actors[character.seat.index()];
        actor.advance(character, &body, time.delta_secs());
        let now = time.elapsed_secs_wrapped() + character.seat.index() as f32 * 1.3;
        let mood = match outlook(Team::of(character.seat), &view.status, now) {
            Mood::Keen | Mood::Blink if character.cooldown > 0.6 => Mood::Fierce,
            mood => mood,
        };
        let place = actor.place(character, &body, mood, now);
        let color = team_color(Team::of(character.seat));

        picture.put(Layer::Actor, &beans.bodies[character.seat.index()], place);
        if character.bot.is_some() {
            picture.put(Layer::Actor, &beans.aerial, place);
        }
        picture.put_tinted(Layer::Ghost, &beans.ghost, place, color.mix(&CHALK, 0.2).into());

        // On the table it is a ball that is seen from above, so it looks up and has no limbs.
        let tilt = Quat::from_rotation_x(if waist > 0.0 { 0.0 } else { -0.85 });
        let head = place * Affine3A::from_rotation_translation(tilt, Vec3::Y * waist);
        beans.put_face(&mut picture, head, mood, ball);
        for side in [-1.0, 1.0].into_iter().filter(|_| waist > 0.0) {
            let [hand, foot] = actor.limbs(side, waist, mood).map(|limb| place * limb);
            picture.put_tinted(Layer::Actor, &beans.limb, hand, CHALK.into());
            picture.put_tinted(Layer::Actor, &beans.limb, foot, color.mix(&INK, 0.55).into());
        }
    }
}

/// How `team` feels about the match, `now` seconds in.
pub fn outlook(team: Team, status: &Status, now: f32) -> Mood {
    let winners = match status.phase {
        Phase::Scored(team) => Some(team),
        Phase::Over if status.score[0] > status.score[1] => Some(Team::Blue),
        Phase::Over if status.score[0] < status.score[1] => Some(Team::Orange),
        _ => None,
    };
    match winners {
        Some(winners) if winners == team => Mood::Glad,
        Some(_) => Mood::Sad,

        None if now % BLINK_EVERY < 0.12 => Mood::Blink,
        None => Mood::Keen,
    }
}

impl Actor {
    fn advance(&mut self, character: &Character, body: &Thing, seconds: f32) {
        let moved = body.position.xz().distance(self.last_position.xz()).min(1.0);
        self.last_position = body.position;
        self.stride = (self.stride + moved * STRIDE_RATE) % TAU;
        let pace = (body.velocity.xz().length() / FULL_STRIDE_SPEED).min(1.0);
        self.pace.smooth_nudge(&pace, 14.0, seconds);
        self.airborne.smooth_nudge(&f32::from(!character.grounded), 16.0, seconds);
        self.lean.smooth_nudge(&if character.dashing { 0.7 } else { pace * 0.2 }, 16.0, seconds);
    }

    /// Where the body is drawn. It squashes and leans about its feet.
    fn place(&self, character: &Character, body: &Thing, mood: Mood, now: f32) -> Affine3A {
        let (half, running) = (body.half(), self.pace * (1.0 - self.airborne));
        let has_legs = f32::from(half.y > half.x);
        let cheer = if mood == Mood::Glad { (now * 8.0).sin().abs() * 0.45 } else { 0.0 };
        let hop = cheer + (0.08 + self.stride.sin().abs() * 0.13 * running) * has_legs;
        let heading = character.facing[0].atan2(character.facing[1]);
        let slump = if mood == Mood::Sad { 0.25 } else { 0.0 };
        let waddle = self.stride.sin() * 0.09 * running * has_legs;
        let turn = Quat::from_euler(EulerRot::YXZ, heading, (self.lean + slump) * has_legs, waddle);
        let breath = vec3(1.0, 1.0 + (now * 3.0).sin() * 0.015, 1.0);
        let feet = body.position + Vec3::Y * (hop - half.y);
        Affine3A::from_scale_rotation_translation(self.wobble.scale() * breath, turn, feet)
            * Affine3A::from_translation(Vec3::Y * half.y)
            * Affine3A::from_scale(Vec3::splat(half.x / RADIUS))
    }

    /// The hand and the foot on one side, from the body's centre.
    fn limbs(&self, side: f32, waist: f32, mood: Mood) -> [Affine3A; 2] {
        let (swing, lift) = (self.stride + side * FRAC_PI_2).sin_cos();
        let running = self.pace * (1.0 - self.airborne);
        let raised = if mood == Mood::Glad { 1.5 } else { self.airborne };
        let hand = vec3(side * (RADIUS + 0.14), raised * 0.5 - 0.14, -swing * 0.36 * running);
        let sole = 0.04 - waist - RADIUS + lift.max(0.0) * 0.2 * running;
        let foot = vec3(side * 0.26, sole, 0.08 + swing * 0.45 * running);
        let toe = Quat::from_rotation_x(self.airborne * 0.7 - swing * 0.7 * running);
        let shoe = Affine3A::from_scale_rotation_translation(vec3(1.25, 0.85, 1.75), toe, foot);
        [Affine3A::from_translation(hand), shoe]
    }
}
