//! A filled seat: how its input becomes running, jumping, dashing and kicking.

use kickback_protocol::Seat;
use rapier3d::math::Vector;
use serde::Serialize;

use crate::{
    Brain, Buttons, Character, Effect, EffectKind, Input, Team, arena::for_team, physics::Physics,
    tuning::*,
};

/// What a player may do in this tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    /// Turn and jump on the spot, before a kick-off.
    Waiting,
    /// Run, jump, dash and kick.
    OnFoot,
    /// Roll and launch, as a ball on the table.
    Rolling,
}

#[derive(Clone, Serialize)]
pub struct Player {
    pub seat: Seat,
    pub body: usize,
    pub brain: Option<Brain>,
    facing: [f32; 3],
    /// The way that the last kick was aimed.
    aim: [f32; 3],
    grounded: bool,
    /// How fast it fell in the last tick, in m/s.
    falling: f32,
    // Each of these counts ticks down to zero.
    footing: u8,
    take_off: u8,
    jump_wish: u8,
    kick_wish: u8,
    dash: u8,
    cooldown: u8,
}

impl Player {
    pub fn new(seat: Seat, body: usize, brain: Option<Brain>) -> Player {
        let facing = for_team(Team::of(seat), Vector::X).into();
        Player {
            seat,
            body,
            brain,
            facing,
            aim: facing,
            grounded: true,
            falling: 0.0,
            footing: 0,
            take_off: 0,
            jump_wish: 0,
            kick_wish: 0,
            dash: 0,
            cooldown: 0,
        }
    }

    pub fn character(&self) -> Character {
        Character {
            seat: self.seat,
            body: self.body,
            bot: self.brain.as_ref().map(Brain::level),
            facing: [self.facing[0], self.facing[2]],
            grounded: self.grounded,
            dashing: self.dash > 0,
            cooldown: f32::from(self.cooldown) / f32::from(COOLDOWN_TICKS),
        }
    }

    /// Applies one tick of input. Returns the direction in which it kicks the ball, if it does.
    pub fn act(
        &mut self,
        input: Input,
        moves: Moves,
        physics: &mut Physics,
        effects: &mut Vec<Effect>,
    ) -> Option<Vector> {
        let body = physics.body(self.body);
        let (position, before) = (body.translation(), body.linvel());
        let mut show = |kind, strength| {
            effects.push(Effect { kind, position: position.into(), strength });
        };
        self.take_presses(input);
        let pushes = physics.touching(self.body).map(|(_, push)| push);
        let ground = pushes.filter(|push| push.y >= GROUND_NORMAL).last();
        if let Some(strength) = self.feel_ground(ground.is_some(), before.y) {
            show(EffectKind::Land(self.seat), strength);
        }

        let wish = flat(input.movement());
        let dashes = self.kick_wish > 0 && self.cooldown == 0 && moves != Moves::Waiting;
        if dashes {
            (self.kick_wish, self.dash, self.cooldown) = (0, DASH_TICKS, COOLDOWN_TICKS);
            self.facing = self.aim;
            show(EffectKind::Dash(self.seat), 1.0);
        }
        if self.dash == 0 {
            self.turn_toward(wish);
        }

        let aim = Vector::from(self.facing);
        let to_ball = physics.body(0).translation() - position;
        let kicks = moves == Moves::OnFoot && self.dash > 0 && reaches(to_ball, aim);
        let level = match moves {
            Moves::Waiting => Vector::ZERO,
            Moves::Rolling if dashes => aim * LAUNCH_SPEED,
            Moves::Rolling => before + wish * ROLL_ACCELERATION * TICK_SECONDS,
            Moves::OnFoot if kicks => aim * FOLLOW_THROUGH,
            Moves::OnFoot if self.dash > 0 => aim * DASH_SPEED,
            Moves::OnFoot => self.run(before.with_y(0.0), wish, ground),
        };
        let mut velocity = level.with_y(before.y);
        if self.jump_wish > 0 && self.footing > 0 {
            (self.jump_wish, self.footing, self.take_off) = (0, 0, LEDGE_TICKS);
            velocity.y = if moves == Moves::Rolling { HOP_SPEED } else { JUMP_SPEED };
            show(EffectKind::Jump(self.seat), 1.0);
        }
        // Setting it wakes the body, and with it everything that it touches.
        if velocity.distance(before) > STILL_SPEED {
            physics.body_mut(self.body).set_linvel(velocity, true);
        }
        if kicks {
            self.dash = 0;
        }
        kicks.then_some(aim)
    }

    fn take_presses(&mut self, input: Input) {
        let Player { footing, take_off, jump_wish, kick_wish, dash, cooldown, .. } = self;
        for timer in [footing, take_off, jump_wish, kick_wish, dash, cooldown] {
            *timer = timer.saturating_sub(1);
        }
        if input.buttons.has(Buttons::JUMP) {
            self.jump_wish = EARLY_PRESS_TICKS;
        }
        if input.buttons.has(Buttons::KICK) {
            (self.kick_wish, self.aim) = (EARLY_PRESS_TICKS, flat(input.aim_direction()).into());
        }
    }

    /// Returns how hard it landed, if it did.
    fn feel_ground(&mut self, touching: bool, rising: f32) -> Option<f32> {
        // Contacts are a tick old, so just after a jump they still show the ground.
        let grounded = touching && self.take_off == 0;
        let landing = Effect::strength(self.falling, LANDING_SPEEDS);
        let landing = landing.filter(|_| grounded && !self.grounded);
        if grounded {
            self.footing = LEDGE_TICKS;
        }
        (self.grounded, self.falling) = (grounded, 0.0 - rising);
        landing
    }

    fn turn_toward(&mut self, wish: Vector) {
        let Some(mut heading) = wish.try_normalize() else { return };
        let facing = Vector::from(self.facing);
        if facing.dot(heading) < -0.95 {
            // Half-way between opposites there is no direction, so an about-turn goes by the side.
            heading = facing.cross(Vector::Y);
        }
        self.facing = facing.lerp(heading, TURN_RATE).normalize().into();
    }

    fn run(&self, velocity: Vector, wish: Vector, ground: Option<Vector>) -> Vector {
        let acceleration = if self.grounded { GROUND_ACCELERATION } else { AIR_ACCELERATION };
        // With no friction, standing on a slope takes leaning into it.
        let downhill = ground.map_or(Vector::ZERO, |normal| normal.with_y(0.0) * normal.y);
        let target = wish * RUN_SPEED - downhill * GRAVITY * TICK_SECONDS * SLOPE_GRIP;
        velocity + (target - velocity).clamp_length_max(acceleration * TICK_SECONDS)
    }
}

fn reaches(to_ball: Vector, aim: Vector) -> bool {
    let level = to_ball.with_y(0.0);
    to_ball.length() < KICK_REACH && level.dot(aim) >= KICK_CONE * level.length()
}

fn flat([x, z]: [f32; 2]) -> Vector {
    Vector::new(x, 0.0, z)
}

impl Effect {
    /// Where `speed` lies between the weakest and the strongest, unless it is too slow to notice.
    pub(crate) fn strength(speed: f32, [weakest, strongest]: [f32; 2]) -> Option<f32> {
        (speed > weakest).then(|| (speed / strongest).min(1.0))
    }
}
