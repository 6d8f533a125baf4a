//! A bot's brain. It sees what a player sees and answers with a player's input, so the same one
//! serves inside the world and over the network.

mod pitch;
mod table;

use kickback_protocol::{Seat, Tick};
use rapier3d::{glamx::Vec2, math::Vector};
use serde::Serialize;

use crate::{
    Arena, Body, BotLevel, Character, Input, Phase, Scene, Team, View,
    arena::for_team,
    dice::{Dice, Stream},
    tuning::*,
};

/// The cosine of the smallest turn worth making. Each change of input costs a networked bot's
/// peers a rollback.
const STRAIGHT_ENOUGH: f32 = 0.96;
/// Running below this speed in m/s for [`STUCK_TICKS`] means that something is in the way.
const STUCK_SPEED: f32 = 1.5;
const STUCK_TICKS: u32 = 40;
/// How long it then runs to one side.
const DETOUR_TICKS: u32 = 24;
/// The least time between its jumps.
const JUMP_TICKS: u32 = 40;

/// Plays one seat.
#[derive(Clone, Debug, Serialize)]
pub struct Brain {
    seat: Seat,
    level: BotLevel,
    dice: Dice,
    movement: Input,
    /// How far to the side its next kick goes, from -1 to 1.
    error: f32,
    /// The latest tick seen, and the last at which it was getting somewhere.
    seen: Tick,
    moved: Tick,
    // The earliest tick for each.
    next_decision: Tick,
    next_kick: Tick,
    next_jump: Tick,
}

/// A [`View`] that need not copy the bodies.
pub struct Sight<'a> {
    pub tick: Tick,
    pub phase: Phase,
    pub scene: &'a Scene,
    pub characters: &'a [Character],
    pub body: &'a dyn Fn(usize) -> Body,
}

/// A body as a team sees it, on a map where that team attacks +x.
#[derive(Clone, Copy)]
struct Mark {
    at: Vec2,
    height: f32,
    velocity: Vec2,
}

/// What tactics ask for, on the team's map.
#[derive(Default)]
struct Plan {
    /// A unit vector, or zero to stand.
    run: Vec2,
    kick: Option<Vec2>,
    jump: bool,
}

impl Brain {
    /// A brain for `seat`. Equal seeds and views give equal play.
    pub fn new(seat: Seat, level: BotLevel, seed: u64) -> Brain {
        let mut dice = Dice::new(seed, Stream::Bot(seat.into()));
        let (error, start) = (dice.within(1.0), Tick(0));
        Brain {
            seat,
            level,
            dice,
            movement: Input::NEUTRAL,
            error,
            seen: start,
            moved: start,
            next_decision: start,
            next_kick: start,
            next_jump: start,
        }
    }

    /// How well it plays.
    pub fn level(&self) -> BotLevel {
        self.level
    }

    /// The input for now. It may be asked at any rate: a press is given once.
    pub fn think(&mut self, view: &View) -> Input {
        let (tick, phase, scene) = (view.tick, view.status.phase, &*view.scene);
        let body = &|index| view.bodies[index];
        self.decide(&Sight { tick, phase, scene, characters: &view.characters, body })
    }

    pub(crate) fn decide(&mut self, sight: &Sight) -> Input {
        let (now, skill) = (sight.tick, skill(self.level));
        if self.seen.since(now) > FIRST_COUNTDOWN_TICKS {
            // Another match has begun.
            *self = Brain::new(self.seat, self.level, self.dice.below(u32::MAX).into());
        }
        self.seen = now;
        let me = sight.characters.iter().find(|character| character.seat == self.seat);
        let Some(me) = me.filter(|_| !matches!(sight.phase, Phase::Scored(_) | Phase::Over)) else {
            self.movement = Input::NEUTRAL;
            return Input::NEUTRAL;
        };
        let waiting = matches!(sight.phase, Phase::KickOff(_));
        let speed = sight.mark(Team::of(me.seat), me.body).velocity.length();
        let table = sight.scene.arena == Arena::Table;
        if waiting || table || speed > STUCK_SPEED || self.movement == Input::NEUTRAL {
            self.moved = now;
        }

        let mut plan = if table { table::plan(sight, me) } else { pitch::plan(sight, me, &skill) };
        if now.since(self.moved) > STUCK_TICKS {
            let side = plan.run.perp() * self.dice.within(1.0).signum();
            plan = Plan { run: side, kick: plan.kick, jump: true };
            self.steer(plan.run, skill.pace);
            (self.moved, self.next_decision) = (now, now + DETOUR_TICKS);
        } else if now >= self.next_decision {
            self.steer(plan.run, skill.pace);
            self.next_decision = now + skill.reaction_ticks + self.dice.below(3);
        }

        let mut input = self.movement;
        if plan.jump && me.grounded && now >= self.next_jump && !waiting {
            (input, self.next_jump) = (input.jumping(), now + JUMP_TICKS);
        }
        let ready = me.cooldown == 0.0 && now >= self.next_kick && !waiting;
        if let Some(aim) = plan.kick.filter(|_| ready) {
            let aim = self.to_world(aim + aim.perp() * self.error * skill.scatter);
            (input, self.next_kick) = (input.kicking(aim.x, aim.y), now + skill.kick_ticks);
            self.error = self.dice.within(1.0);
        }
        input
    }

    fn steer(&mut self, run: Vec2, pace: f32) {
        let run = self.to_world(run);
        if Vec2::from(self.movement.movement()).normalize_or_zero().dot(run) < STRAIGHT_ENOUGH {
            self.movement = Input::moving(run.x * pace, run.y * pace);
        }
    }

    fn to_world(&self, direction: Vec2) -> Vec2 {
        on_map(Team::of(self.seat), [direction.x, 0.0, direction.y])
    }
}

impl Sight<'_> {
    fn mark(&self, team: Team, index: usize) -> Mark {
        let Body { pose, velocity, .. } = (self.body)(index);
        let (at, velocity) = (on_map(team, pose.position), on_map(team, velocity));
        Mark { at, height: pose.position[1], velocity }
    }

    /// The middle of the goal that is attacked.
    fn target(&self) -> Vec2 {
        Vec2::X * self.scene.half_size[0]
    }
}

fn on_map(team: Team, vector: [f32; 3]) -> Vec2 {
    let Vector { x, z, .. } = for_team(team, vector.into());
    Vec2::new(x, z)
}

fn toward(from: Vec2, to: Vec2) -> Vec2 {
    (to - from).normalize_or_zero()
}
