//! Every number that decides how the game feels, in metres, seconds, kilograms and ticks.

use crate::{BotLevel, TICKS_PER_SECOND};

// Physics

pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Over twice the Earth's, in m/s², which makes big toys fall as small ones do.
pub const GRAVITY: f32 = 22.0;
/// Solver substeps in a tick. Stacks stand with one, but a second costs only a tenth more.
pub const SOLVER_SUBSTEPS: usize = 2;
/// Two bodies keep their contact points until one has moved this far against the other.
pub const CONTACT_REUSE: f32 = 0.1;
/// No body moves faster, in m/s, so none crosses half a barrier in one tick.
pub const TOP_SPEED: f32 = 40.0;
/// A body that stays below this speed in m/s for [`SLEEP_SECONDS`] costs nothing until it is hit.
pub const SLEEP_SPEED: f32 = 0.2;
pub const SLEEP_SECONDS: f32 = 0.25;
/// Long enough for a new arena's stacks to fall asleep.
pub const SETTLING_TICKS: u32 = 24;
/// Changes of speed in one tick, in m/s, that make the weakest and the strongest impact effect.
pub const IMPACT_SPEEDS: [f32; 2] = [2.5, 20.0];
/// A collapse makes no more impact effects than this in one tick.
pub const MAX_IMPACTS: usize = 6;

/// What a moving body is made of.
pub struct Material {
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    /// The share of its speed that it loses in a second.
    pub drag: f32,
    /// The same for its spin.
    pub spin_drag: f32,
}

pub const BALL: Material =
    Material { mass: 14.0, friction: 0.7, bounce: 0.65, drag: 0.65, spin_drag: 1.3 };
pub const CRATE: Material =
    Material { mass: 4.0, friction: 0.6, bounce: 0.0, drag: 0.05, spin_drag: 0.25 };
/// Without friction, so that a character slides along walls. Its legs do the braking.
pub const CHARACTER: Material =
    Material { mass: 70.0, friction: 0.0, bounce: 0.0, drag: 0.0, spin_drag: 0.0 };
pub const TABLE_BALL: Material =
    Material { mass: 2.0, friction: 0.15, bounce: 0.85, drag: 0.55, spin_drag: 1.0 };
pub const CUE_BALL: Material = Material { mass: 3.0, drag: 0.9, ..TABLE_BALL };

// Sizes

/// Of the highest ceiling.
pub const MAX_HEIGHT: f32 = 14.0;
pub const BALL_RADIUS: f32 = 0.9;
pub const CHARACTER_RADIUS: f32 = 0.55;
pub const CHARACTER_HALF_HEIGHT: f32 = 0.3;
pub const TABLE_BALL_RADIUS: f32 = 0.42;
pub const CUE_BALL_RADIUS: f32 = 0.5;

// Running and jumping

pub const RUN_SPEED: f32 = 9.0;
/// In m/s²: full speed in a seventh of a second.
pub const GROUND_ACCELERATION: f32 = 62.0;
pub const AIR_ACCELERATION: f32 = 24.0;
/// A smaller change of speed than this, in m/s, is not worth waking a character for.
pub const STILL_SPEED: f32 = 0.001;
/// The share of a tick's pull down a slope that would move a character within that tick.
pub const SLOPE_GRIP: f32 = (SOLVER_SUBSTEPS + 1) as f32 / (2 * SOLVER_SUBSTEPS) as f32;
/// The share of the way to its new heading that a character turns in a tick.
pub const TURN_RATE: f32 = 0.3;
/// In m/s: a jump clears two crates.
pub const JUMP_SPEED: f32 = 10.0;
/// A surface is ground if its normal's y is at least this.
pub const GROUND_NORMAL: f32 = 0.55;
/// A jump still works this long after running off an edge.
pub const LEDGE_TICKS: u8 = 7;
/// A press that comes up to this long before it can be used is kept until then.
pub const EARLY_PRESS_TICKS: u8 = 8;
/// Falling speeds in m/s that make the weakest and the strongest landing effect.
pub const LANDING_SPEEDS: [f32; 2] = [3.0, 16.0];

// Dashing and kicking

pub const DASH_SPEED: f32 = 17.0;
pub const DASH_TICKS: u8 = 11;
pub const COOLDOWN_TICKS: u8 = 54;
/// A dash kicks the ball once the two centres are this close.
pub const KICK_REACH: f32 = BALL_RADIUS + CHARACTER_RADIUS + 0.65;
/// The cosine of the widest angle between the aim and the ball: a little past the shoulder.
pub const KICK_CONE: f32 = -0.1;
/// The ball's speed along the aim after a kick, in m/s.
pub const KICK_SPEED: f32 = 22.0;
/// And its speed upward.
pub const KICK_LIFT: f32 = 6.0;
/// And its spin, as a share of rolling at that speed.
pub const KICK_TOPSPIN: f32 = 0.5;
/// The share of the speed lost between opposed kicks that lifts the ball.
pub const CLASH_LIFT: f32 = 0.35;
/// The kicker's speed after a kick, in m/s.
pub const FOLLOW_THROUGH: f32 = 4.0;

// The table

pub const LAUNCH_SPEED: f32 = 15.0;
/// How hard the movement keys roll a cue ball, in m/s².
pub const ROLL_ACCELERATION: f32 = 6.0;
pub const HOP_SPEED: f32 = 7.0;
pub const TABLE_BALLS: u8 = 19;
/// The team that has pocketed more than half of them has won.
pub const TABLE_WIN: u8 = TABLE_BALLS / 2 + 1;

// The match

pub const FIRST_COUNTDOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
pub const COUNTDOWN_TICKS: u32 = 2 * TICKS_PER_SECOND;
pub const CELEBRATION_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// How far to the side of their spots the players may start a kick-off, in metres.
pub const KICK_OFF_SHIFT: f32 = 0.3;
/// A shot that a defender deflects within this time is still the attacker's goal.
pub const DEFLECTION_TICKS: u32 = 2 * TICKS_PER_SECOND;

// Bots

/// What sets the levels apart. All have a player's speed and cooldown.
pub struct Skill {
    /// Ticks between decisions.
    pub reaction_ticks: u32,
    /// The share of full speed that it runs at.
    pub pace: f32,
    /// How far ahead it follows the ball's path, in seconds.
    pub foresight: f32,
    /// The widest miss to either side, in metres for each metre of a shot.
    pub scatter: f32,
    /// The least time between its kicks.
    pub kick_ticks: u32,
    /// With nobody behind it, it falls back to its goal when an opponent is this many metres closer to the ball.
    pub caution: f32,
}

pub const fn skill(level: BotLevel) -> Skill {
    match level {
        BotLevel::Easy => Skill {
            reaction_ticks: 20,
            pace: 0.75,
            foresight: 0.1,
            scatter: 0.55,
            kick_ticks: 150,
            caution: 3.0,
        },
        BotLevel::Normal => Skill {
            reaction_ticks: 12,
            pace: 1.0,
            foresight: 0.4,
            scatter: 0.4,
            kick_ticks: 105,
            caution: 0.5,
        },
        BotLevel::Hard => Skill {
            reaction_ticks: 6,
            pace: 1.0,
            foresight: 0.8,
            scatter: 0.22,
            kick_ticks: 66,
            caution: 0.3,
        },
    }
}
