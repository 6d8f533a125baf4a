//! Where the picture is seen from, in each of the rig's modes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use kickback_protocol::Seat;
use kickback_sim::{EffectKind, Phase, Role, Scene, Team, View};

use super::{
    CameraMode, Rig, Shown,
    picture::DrawList,
    reading::{self, level},
};

/// The nearest and farthest that is drawn, in metres.
const DEPTH_RANGE: [f32; 2] = [0.4, 900.0];
/// From the point looked at to a following eye, in metres.
const BOOM: f32 = 8.6;
/// How far above its focus the camera looks, in metres, so that the ball shows over their head.
const LOOK_ABOVE: f32 = 1.9;
/// The pitch after a kick-off, and the range that a follower can choose, in radians.
const REST_PITCH: f32 = 0.34;
const FOLLOW_PITCHES: [f32; 2] = [0.02, 1.25];
/// The eye keeps this far above walls, ramps and goals, in metres.
const HEADROOM: f32 = 0.9;
/// It starts to rise this far inside the walls, in metres.
const RISE_MARGIN: f32 = 3.0;
/// A focus that moves further in one frame, in metres, was put there: the camera cuts to it.
const CUT_DISTANCE: f32 = 7.0;
/// In m/s.
const FLY_SPEED: f32 = 14.0;
/// How far the orbit swings each way, in radians: short of the mascots, which would fill the view.
const ORBIT_SWING: f32 = 0.75;
/// There and back, in seconds.
const ORBIT_PERIOD: f32 = 110.0;

/// A viewpoint.
#[derive(Clone, Copy, Default)]
struct Shot {
    eye: Vec3,
    ahead: Vec3,
    /// From top to bottom, in radians.
    field_of_view: f32,
    /// Where in the window the line of sight is, in clip space.
    centre: Vec2,
}

impl Shot {
    fn clip_from_world(self, aspect: f32) -> Mat4 {
        Mat4::from_translation(self.centre.extend(0.0))
            * Mat4::perspective_rh(self.field_of_view, aspect, DEPTH_RANGE[0], DEPTH_RANGE[1])
            * Mat4::look_to_rh(self.eye, self.ahead, Vec3::Y)
    }
}

/// What the camera remembers between frames.
#[derive(Default)]
pub struct Operator {
    shot: Shot,
    /// Trails the focus.
    target: Vec3,
    last_focus: Vec3,
    /// Trails the rig's, so that the arena glides aside when a panel opens.
    covered: Vec2,
    flight: Vec3,
    /// How far through its swing the orbit is, in radians.
    orbit: f32,
    /// From 0 to 1, dying away after a kick or a goal.
    jolt: f32,
    /// From 0 to 1: widens the view in a dash.
    rush: f32,
    /// The mode, the focus, and whether a kick-off was being counted down.
    last: Option<(CameraMode, Option<Seat>, bool)>,
}

pub fn film(
    mut operator: Local<Operator>,
    mut rig: ResMut<Rig>,
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    window: Single<&Window>,
    time: Res<Time>,
) {
    let Some(view) = &shown.view else {
        operator.last = None;
        return;
    };
    let size = window.size().max(Vec2::ONE);
    let aspect = size.x / size.y;
    let mut shot = operator.shoot(&mut rig, view, shown.focus, aspect, time.delta_secs());

    // Picking goes by the steady shot, so that a shake spoils nobody's aim.
    let clip_from_window = Mat4::from_translation(vec3(-1.0, 1.0, 0.0))
        * Mat4::from_scale((vec2(2.0, -2.0) / size).extend(1.0));
    rig.world_from_window = shot.clip_from_world(aspect).inverse() * clip_from_window;

    let now = time.elapsed_secs_wrapped();
    let tremble = vec3((now * 53.0).sin(), (now * 67.0).sin(), (now * 41.0).sin());
    shot.eye += tremble * operator.jolt.powi(2) * 0.16;
    picture.eye = shot.eye;
    picture.clip_from_world = shot.clip_from_world(aspect);
}

impl Operator {
    fn shoot(
        &mut self,
        rig: &mut Rig,
        view: &View,
        focus: Option<Seat>,
        aspect: f32,
        seconds: f32,
    ) -> Shot {
        self.face_the_goal(rig, view, focus);
        self.jolt = (self.jolt - seconds * 1.8).max(0.0);
        for effect in view.effects.iter().filter(|_| rig.mode != CameraMode::Orbit) {
            self.jolt = self.jolt.max(match effect.kind {
                EffectKind::Goal(_) => 1.0,
                EffectKind::Kick(seat) if Some(seat) == focus => 0.65,
                _ => 0.0,
            });
        }
        // An upright phone would see too little to the sides with the usual field of view.
        let wide = (2.0 * (0.5 / aspect).atan()).clamp(1.0, 1.6);
        self.shot = match rig.mode {
            CameraMode::Follow | CameraMode::BallLock => {
                self.follow(rig, view, focus, wide, seconds)
            }
            CameraMode::Free => self.fly(rig, &view.scene, wide, seconds),
            CameraMode::Overview => {
                let [one, other] = rig.covered;
                let mut range = |covered| overview(rig, &view.scene, aspect, covered).eye.length();
                let best = if range(one) < range(other) { one } else { other };
                self.covered.smooth_nudge(&best, 12.0, seconds);
                overview(rig, &view.scene, aspect, self.covered)
            }
            CameraMode::Orbit => {
                self.orbit = (self.orbit + seconds / ORBIT_PERIOD * TAU) % TAU;
                (rig.yaw, rig.pitch) = (ORBIT_SWING * (self.orbit + 0.9).cos() - FRAC_PI_2, 0.33);
                let range = Vec2::from(view.scene.half_size).length() * 2.1 + 8.0;
                let eye = -ahead(rig) * range;
                Shot { eye, ahead: ahead(rig), field_of_view: wide * 0.85, ..default() }
            }
        };
        rig.yaw = rig.yaw.rem_euclid(TAU);
        rig.ear = match rig.mode {
            CameraMode::Follow | CameraMode::BallLock => self.target,
            CameraMode::Free => self.shot.eye,
            CameraMode::Overview | CameraMode::Orbit => Vec3::ZERO,
        };
        self.shot
    }

    /// Turns toward the opponents' goal at a kick-off, and on being handed someone new to follow.
    fn face_the_goal(&mut self, rig: &mut Rig, view: &View, focus: Option<Seat>) {
        let follows = |mode| matches!(mode, CameraMode::Follow | CameraMode::BallLock);
        let counting = matches!(view.status.phase, Phase::KickOff(_));
        let last = self.last.replace((rig.mode, focus, counting));
        let carries_on = last.is_some_and(|(last_mode, last_focus, last_counting)| {
            follows(last_mode) && last_focus == focus && (last_counting || !counting)
        });
        if follows(rig.mode) && !carries_on {
            rig.pitch = if focus.is_some() { REST_PITCH } else { REST_PITCH * 1.6 };
            rig.yaw = match focus.map(Team::of) {
                Some(Team::Blue) => 0.0,
                Some(Team::Orange) => PI,
                None => -FRAC_PI_2,
            };
            self.last_focus = Vec3::INFINITY;
        }
    }

    fn follow(
        &mut self,
        rig: &mut Rig,
        view: &View,
        focus: Option<Seat>,
        wide: f32,
        seconds: f32,
    ) -> Shot {
        let (character, ball) = (reading::character(view, focus), reading::ball(view));
        let at = character.map(|(_, body)| body).or(ball).map_or(Vec3::ZERO, |it| it.position);
        // Without a character it is a television camera: further off, slower, and held on the field.
        let (wanted, boom, rates) = match character {
            // Height trails further, so that a jump moves the character and not the horizon.
            Some(_) => (at + Vec3::Y * LOOK_ABOVE, BOOM, vec3(14.0, 5.0, 14.0)),
            None => (at * vec3(0.9, 0.35, 0.7) + Vec3::Y, BOOM * 2.0, Vec3::splat(3.0)),
        };
        let was_near = at.distance(self.last_focus) < CUT_DISTANCE;
        if !was_near {
            self.target = wanted;
        }
        self.last_focus = at;
        self.target += (wanted - self.target) * (1.0 - (-rates * seconds).exp());

        if let (CameraMode::BallLock, Some(_), Some(ball)) = (rig.mode, character, ball) {
            let to_ball = ball.position - at;
            let range = to_ball.xz().length();
            // Close by, the direction swings about, and the ball is in sight anyway.
            let share = 1.0 - (-seconds * (range * 1.2).min(7.0)).exp();
            rig.yaw += ((to_ball.xz().to_angle() - rig.yaw + PI).rem_euclid(TAU) - PI) * share;
            let pitch = REST_PITCH - 0.6 * to_ball.y.max(0.0).atan2(range + BOOM);
            rig.pitch.smooth_nudge(&pitch, 4.0, seconds);
        }
        rig.pitch = rig.pitch.clamp(FOLLOW_PITCHES[0], FOLLOW_PITCHES[1]);

        let dashing = character.is_some_and(|(character, _)| character.dashing);
        self.rush.smooth_nudge(&f32::from(dashing), 9.0, seconds);

        let eye = above_walls(&view.scene, self.target - ahead(rig) * boom);
        Shot {
            eye,
            ahead: (self.target - eye).normalize(),
            field_of_view: wide + self.rush * 0.07,
            ..default()
        }
    }

    fn fly(&mut self, rig: &mut Rig, scene: &Scene, wide: f32, seconds: f32) -> Shot {
        rig.pitch = rig.pitch.clamp(-1.4, 1.4);
        let wish = level(rig.right()) * rig.fly.x + Vec3::Y * rig.fly.y + ahead(rig) * rig.fly.z;
        self.flight.smooth_nudge(&(wish * FLY_SPEED), 8.0, seconds);
        let reach = Vec3::splat(Vec2::from(scene.half_size).length() * 2.0 + 30.0);
        let eye = (self.shot.eye + self.flight * seconds).min(reach).max(-reach);
        Shot { eye: above_walls(scene, eye), ahead: ahead(rig), field_of_view: wide, ..default() }
    }
}

fn ahead(rig: &Rig) -> Vec3 {
    level(rig.forward()) * rig.pitch.cos() - Vec3::Y * rig.pitch.sin()
}

/// Lifts `eye` clear of everything fixed. Rising toward the edge, over goals and stands, is smooth
/// where pulling in at each wall would jump.
fn above_walls(scene: &Scene, eye: Vec3) -> Vec3 {
    let inside = reading::top(scene, |role| matches!(role, Role::Wall | Role::Ramp));
    let outside = reading::top(scene, |role| role != Role::Barrier);
    let beyond = (eye.xz().abs() - Vec2::from(scene.half_size)).max_element();
    let rise = SmoothStepCurve.sample_clamped(beyond / RISE_MARGIN + 1.0);
    let over_stands = beyond.clamp(0.0, BOOM) * 0.2;
    eye.with_y(eye.y.max(inside.lerp(outside, rise) + over_stands + HEADROOM))
}

/// The nearest shot from above that has the whole arena in it, clear of what is `covered`.
fn overview(rig: &mut Rig, scene: &Scene, aspect: f32, covered: Vec2) -> Shot {
    const FIELD_OF_VIEW: f32 = 0.55;
    /// The shares of the window that stay free at each side, and at the top and the bottom.
    const MARGIN: Vec2 = vec2(0.02, 0.08);
    let stage = Rect { min: covered.clamp(MARGIN, Vec2::splat(0.6)), max: 1.0 - MARGIN };
    (rig.yaw, rig.pitch) = (if aspect < 1.0 { 0.0 } else { -FRAC_PI_2 }, 0.95);
    let (ahead, right) = (ahead(rig), level(rig.right()));
    let goal_depth = scene.goal_size.map_or(0.0, |size| size[2]);
    let half = Vec2::from(scene.half_size) + vec2(goal_depth, 0.0) + 0.8;
    let slopes = stage.size() * vec2(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan();
    let range_for = |side: Vec2| {
        let corner = level(half * side);
        let off_axis = vec2(corner.dot(right), corner.dot(right.cross(ahead))).abs();
        (off_axis / slopes).max_element() - corner.dot(ahead)
    };
    let range = reading::CORNERS.map(range_for).into_iter().fold(0.0, f32::max);
    let centre = (stage.center() - 0.5) * vec2(2.0, -2.0);
    Shot { eye: -ahead * range, ahead, field_of_view: FIELD_OF_VIEW, centre }
}
