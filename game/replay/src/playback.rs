//! Plays what was seen, without simulating. A seek unpacks one segment, wherever it lands.

use std::sync::Arc;

use kickback_protocol::Tick;
use kickback_sim::{Scene, Status, View};

use crate::{
    Error, Replay,
    error::require,
    format::{
        convert::{load, load_pose},
        motion::Motion,
        v1::{self, Frame, Packed, Pose, TICKS_PER_SECOND},
    },
};

/// Going forward by more ticks than this is a seek, which skips the effects on the way.
const LONGEST_STRIDE: u32 = 60;
/// Drawing between two ticks may need two segments, and the effects since the last call a third.
const OPEN_SEGMENTS: usize = 3;

/// A frame, with the poses that its moves lead to.
type Seen = (Frame, Vec<Pose>);

pub struct PoseTrack {
    pub scene: Arc<Scene>,
    stored_scene: v1::Scene,
    /// By first tick; each lasts until the next begins. With the number of its frames.
    segments: Vec<(Tick, usize, Option<Packed>)>,
    /// The segments unpacked last, by their place in `segments`.
    open: Vec<(usize, Vec<Seen>)>,
    /// The tick whose effects were given out last.
    played: Tick,
}

impl PoseTrack {
    pub fn new(scene: Arc<Scene>, stored_scene: v1::Scene) -> PoseTrack {
        PoseTrack { scene, stored_scene, segments: Vec::new(), open: Vec::new(), played: Tick(0) }
    }

    pub fn add(&mut self, first: Tick, ticks: usize, frames: Option<Packed>) {
        self.segments.truncate(self.segments.partition_point(|segment| segment.0 < first));
        self.segments.push((first, ticks, frames));
    }

    /// What was seen at a tick that the log reaches, unless this is a desync report.
    pub fn at(&mut self, tick: Tick) -> Result<Option<&Seen>, Error> {
        let index = self.segments.partition_point(|segment| segment.0 <= tick).saturating_sub(1);
        let (first, ticks, Some(packed)) = &self.segments[index] else { return Ok(None) };
        if !self.open.iter().any(|open| open.0 == index) {
            let frames: Vec<Frame> = packed.unpack()?;
            require(frames.len() == *ticks, "its track does not match its log")?;
            let mut motion = Motion::new(&self.stored_scene);
            let posed = |frame: Frame| motion.decode(&frame.moves).map(|poses| (frame, poses));
            let frames = frames.into_iter().map(posed).collect::<Result<_, _>>()?;
            self.open.truncate(OPEN_SEGMENTS - 1);
            self.open.insert(0, (index, frames));
        }
        let open = self.open.iter().find(|open| open.0 == index);
        Ok(open.and_then(|(_, frames)| frames.get(tick.since(*first) as usize)))
    }
}

impl Replay {
    /// The view at any moment from tick 1 to the last; a `tick` outside them gives the nearest.
    ///
    /// Its effects are those since the last call, each once, and none after a seek. Velocities are
    /// worked out from the poses, and spins are zero.
    pub fn view(&mut self, tick: f32) -> Result<View, Error> {
        let last = self.info.ticks;
        let tick = tick.max(1.0).min(last.0 as f32);
        let whole = Tick(tick as u32);
        let mut view = self.still(whole)?;
        let next = self.still((whole + 1).min(last))?;
        let (start, now) = (view.blend(&next, 0.0), view.blend(&next, tick.fract()));
        // Only motion is taken from the blend. The scoreboard, and a body that a rule puts
        // elsewhere, change on reaching a tick, together with that tick's effects.
        for (index, body) in view.bodies.iter_mut().enumerate() {
            let [from, to] = [&start, &next].map(|view| view.bodies[index].pose.position);
            if from == body.pose.position {
                body.pose = now.bodies[index].pose;
                body.velocity = [0, 1, 2].map(|axis| (to[axis] - from[axis]) * TICKS_PER_SECOND);
            }
        }
        for character in &mut view.characters {
            let blended = now.characters.iter().find(|now| now.seat == character.seat);
            character.facing = blended.map_or(character.facing, |blended| blended.facing);
        }

        let played = std::mem::replace(&mut self.track.played, whole);
        if whole.since(played) <= LONGEST_STRIDE {
            let scene = self.track.scene.clone();
            for tick in (played + 1).until(whole + 1) {
                let (frame, _) = self.track.at(tick)?.ok_or(Error::Report)?;
                view.effects.extend(frame.load_effects(&scene)?);
            }
        }
        Ok(view)
    }

    /// The match clock at `tick`, or at the nearest that the file has: ticks of play, without
    /// countdowns and celebrations.
    pub fn clock(&mut self, tick: Tick) -> Result<u32, Error> {
        let seen = self.track.at(tick.clamp(Tick(1), self.info.ticks))?;
        Ok(seen.ok_or(Error::Report)?.0.clock)
    }

    /// The view at a whole tick, with nothing moving and no effects.
    fn still(&mut self, tick: Tick) -> Result<View, Error> {
        let scene = self.track.scene.clone();
        let (frame, poses) = self.track.at(tick)?.ok_or(Error::Report)?;
        let status = Status {
            score: self.log[tick.0 as usize - 1].score,
            clock: frame.clock,
            remaining: frame.remaining,
            phase: load(frame.phase)?,
            goals: self.scoresheet.goals(tick),
        };
        let characters = frame.load_characters(&scene)?;
        let bodies = poses.iter().map(load_pose).collect();
        Ok(View { tick, scene, bodies, characters, status, effects: Vec::new() })
    }
}
