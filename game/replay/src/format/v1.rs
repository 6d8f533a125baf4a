//! Version 1 of the format, as the types that postcard encodes. **Frozen:** people's files are in
//! this form. It uses none of the game's types, so that those can change freely; a change here
//! needs a new version beside this one.

use serde::{Deserialize, Serialize};

/// A position counts in these parts of a metre.
pub const POSITION_STEPS: f32 = 512.0;
/// A quaternion's components count in these parts of 1.
pub const ROTATION_STEPS: f32 = 1024.0;
/// Facing, cooldown and an effect's strength count in these parts of 1.
pub const FRACTION_STEPS: f32 = 127.0;
pub const TICKS_PER_SECOND: f32 = 60.0;
/// The most ticks in a [`Segment`].
pub const SEGMENT_TICKS: usize = 120;

/// Position x, y, z and quaternion x, y, z, w, in steps.
pub type Pose = [i32; 7];
/// The bits of the `f32`s of position, quaternion, velocity and spin.
pub type ExactBody = [u32; 13];

#[derive(Serialize, Deserialize)]
pub enum Block {
    /// A [`Header`]; first, and only once.
    Header(Packed),
    /// A [`Segment`], and in a replay a `Vec<Frame>` with a frame for each of its ticks.
    Segment(Packed, Option<Packed>),
    /// In a desync report: a tick, and the `Vec<ExactBody>` of the moving bodies then.
    Exact(u32, Packed),
    /// Last, unless the file was cut off.
    End(End),
}

/// A value encoded by postcard and compressed by raw deflate.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    /// Before compression.
    pub length: u32,
    pub deflated: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub fingerprint: u64,
    pub match_id: u64,
    pub arena: String,
    pub mode: String,
    pub seed: u64,
    pub seconds: u16,
    /// Seconds since 1970, in UTC.
    pub started: u64,
    pub platform: String,
    /// The recorder's own seat.
    pub seat: Option<u8>,
    /// In a desync report: the first tick whose hashes differed.
    pub desync: Option<u32>,
    pub scene: Scene,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    pub half_size: [f32; 2],
    pub goal_size: Option<[f32; 3]>,
    /// With position and quaternion.
    pub fixed: Vec<(Role, Shape, [f32; 3], [f32; 4])>,
    /// With the pose that each segment's motion starts from.
    pub moving: Vec<(Role, Shape, Pose)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Role {
    Floor,
    Wall,
    Barrier,
    Ramp,
    Goal(Team),
    Ball,
    TableBall(u8),
    Crate,
    Player(u8),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Shape {
    Ball(f32),
    Cuboid([f32; 3]),
    /// Half height and radius.
    Capsule(f32, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Team {
    Blue,
    Orange,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Level {
    Easy,
    Normal,
    Hard,
}

/// A run of ticks. It replaces all that the file held from its first tick on.
#[derive(Default, Serialize, Deserialize)]
pub struct Segment {
    pub first: u32,
    /// One for each tick.
    pub entries: Vec<Entry>,
    /// A tick, a seat, and the name of its player from then on.
    pub names: Vec<(u32, u8, String)>,
}

/// The step that led to a tick, and what came of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// For each seat: movement along x and z as `i8`s, aim, and buttons.
    pub inputs: [[u8; 4]; 8],
    pub events: Vec<Event>,
    pub hash: Option<u64>,
    pub score: [u8; 2],
    /// The team and the scorer of each goal in this tick.
    pub goals: Vec<(Team, Option<u8>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    SeatTaken(u8),
    SeatToBot(u8, Level),
    SeatFreed(u8),
    /// Score and clock.
    Restart([u8; 2], u32),
}

/// What was seen at a tick.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// For each body that did not go on as before: how many bodies were skipped since the last
    /// one listed, and the change in its pose's step.
    pub moves: Vec<(u16, Pose)>,
    pub characters: Vec<Character>,
    pub clock: u32,
    pub remaining: u32,
    pub phase: Phase,
    /// With position and strength.
    pub effects: Vec<(Effect, [i32; 3], i8)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Character {
    pub seat: u8,
    pub bot: Option<Level>,
    pub facing: [i8; 2],
    pub grounded: bool,
    pub dashing: bool,
    pub cooldown: i8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Phase {
    KickOff(u32),
    Play,
    GoldenGoal,
    Scored(Team),
    Over,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Effect {
    Jump(u8),
    Land(u8),
    Dash(u8),
    Kick(u8),
    Impact(u16),
    Goal(Team),
}

#[derive(Serialize, Deserialize)]
pub enum End {
    Finished,
    /// Why the match does not count.
    Void(String),
    /// The recorder left, or lost the match, before its end.
    Left,
}
