//! What a world looks like from outside: plain data for drawing, recording and comparing.

use std::sync::Arc;

use kickback_protocol::{Seat, Tick};
use serde::{Deserialize, Serialize};

use crate::{Arena, BotLevel, Team};

/// A position and an orientation. Metres; y is up; blue defends -x and attacks +x.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The centre.
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
}

/// The one primitive of a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A sphere with this radius.
    Ball(f32),
    /// A box with these half extents.
    Cuboid([f32; 3]),
    /// An upright capsule.
    Capsule {
        /// Half the length of the straight part.
        half_height: f32,
        /// The radius.
        radius: f32,
    },
}

/// What a shape is for, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The ground; its top is at y = 0.
    Floor,
    /// A low wall around the field.
    Wall,
    /// An unseen wall or ceiling that keeps things in.
    Barrier,
    /// A slope to run or roll up.
    Ramp,
    /// A post, the bar, or a side of the goal that this team defends.
    Goal(Team),
    /// The match ball.
    Ball,
    /// One of the table's balls, with its number from 1.
    TableBall(u8),
    /// A crate.
    Crate,
    /// A seat's character, which is there only while the seat is filled.
    Player(Seat),
}

/// A shape with its role.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// What it is for.
    pub role: Role,
    /// Its shape.
    pub shape: Shape,
}

/// What does not change in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The arena.
    pub arena: Arena,
    /// Half the field's length (x) and width (z), inside the walls.
    pub half_size: [f32; 2],
    /// The goals at both ends of x, if there are any: half width, height and depth.
    pub goal_size: Option<[f32; 3]>,
    /// What never moves.
    pub fixed: Vec<(Part, Pose)>,
    /// What moves, in the order of [`View::bodies`]. All eight characters are listed.
    pub moving: Vec<Part>,
}

/// A moving body's exact state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub pose: Pose,
    /// Metres a second.
    pub velocity: [f32; 3],
    /// Radians a second.
    pub spin: [f32; 3],
}

/// A filled seat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// The seat.
    pub seat: Seat,
    /// Its place in [`View::bodies`].
    pub body: usize,
    /// The bot that plays it, if one does.
    pub bot: Option<BotLevel>,
    /// The way it looks, as a unit vector `[x, z]`.
    pub facing: [f32; 2],
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether it is in a dash.
    pub dashing: bool,
    /// How much of the kick's cooldown is left, from 1 down to 0.
    pub cooldown: f32,
}

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The countdown, with this many ticks left.
    KickOff(u32),
    /// Regular time.
    Play,
    /// Time is up with the score level; the next goal wins.
    GoldenGoal,
    /// The pause after this team scored.
    Scored(Team),
    /// The match has ended. The world can still be stepped, and the score stays.
    Over,
}

/// A goal that was scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// When.
    pub tick: Tick,
    /// The team that it counts for.
    pub team: Team,
    /// Who scored; a seat of the other team for an own goal.
    pub scorer: Option<Seat>,
}

/// The scoreboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Goals, blue first.
    pub score: [u8; 2],
    /// Ticks played.
    pub clock: u32,
    /// Ticks of regular time left.
    pub remaining: u32,
    /// Where the match stands.
    pub phase: Phase,
    /// The goals so far.
    pub goals: Vec<Goal>,
}

/// What an [`Effect`] is. Two effects of one kind, close in time, are the same happening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EffectKind {
    /// A character jumped.
    Jump(Seat),
    /// A character landed.
    Land(Seat),
    /// A character dashed, or was launched on the table.
    Dash(Seat),
    /// A kick hit the ball.
    Kick(Seat),
    /// The body at this place in [`View::bodies`] hit something.
    Impact(u16),
    /// This team scored.
    Goal(Team),
}

/// Something to show or sound once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// What happened.
    pub kind: EffectKind,
    /// Where.
    pub position: [f32; 3],
    /// How hard, from 0 to 1.
    pub strength: f32,
}

/// The world at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The number of ticks simulated.
    pub tick: Tick,
    /// What does not change.
    pub scene: Arc<Scene>,
    /// The state of each of [`Scene::moving`]. An empty seat's body is not to be drawn.
    pub bodies: Vec<Body>,
    /// The filled seats, in order.
    pub characters: Vec<Character>,
    /// The scoreboard.
    pub status: Status,
    /// What happened in the step that led here.
    pub effects: Vec<Effect>,
}
