//! Finds the first tick at which a file differs from another, or from a re-simulation of its log.

use kickback_protocol::{Hex64, Seat, Tick};
use kickback_sim::{Body, Difference, SEATS, Scene, Settings, Step, World};
use serde::Serialize;

use crate::{
    Error, Replay,
    format::{
        convert::{load_exact, load_pose, store_pose},
        v1::{ExactBody, Pose},
    },
};

/// The first thing that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// When; 0 for the settings.
    pub tick: Tick,
    /// Whether it may have begun earlier: nothing exact was kept of the tick before.
    pub or_earlier: bool,
    /// What, with this file's value first.
    pub differs: Difference,
}

/// The outcome of [`Replay::diff`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Comparison {
    /// How many ticks both files have.
    pub shared_ticks: u32,
    /// None if they agree on all of them.
    pub mismatch: Option<Mismatch>,
}

/// The outcome of [`Replay::verify`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verified {
    /// How many hashes were found right.
    pub hashes: u32,
    /// None if the file is what its log leads to.
    pub mismatch: Option<Mismatch>,
}

/// All that one side knows of a tick.
struct Sample {
    step: Step,
    hash: Option<Hex64>,
    exact: Option<Vec<Body>>,
    /// As the track rounds them, with the score.
    seen: Option<(Vec<Pose>, [u8; 2])>,
}

/// Compares moments in order of time.
struct Walk<'a> {
    scene: &'a Scene,
    /// The last tick at which both sides were exactly alike.
    alike: Tick,
}

impl Replay {
    /// What its world is built from.
    pub fn settings(&self) -> Result<Settings, Error> {
        let info = &self.info;
        let arena = info.arena.parse().map_err(|_| Error::UnknownArena(info.arena.clone()))?;
        Ok(Settings { arena, seed: info.seed, seconds: info.seconds })
    }

    /// The entries of its log, in order.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        self.log.iter().map(|entry| entry.load()).collect()
    }

    /// Re-simulates the log, and checks the hashes, the track and any exact states against it.
    /// `progress` hears of each tick.
    ///
    /// A file with another fingerprint is tried too: a fingerprint can change while the simulation
    /// stays the same, and only the comparison tells.
    pub fn verify(&mut self, mut progress: impl FnMut(Tick)) -> Result<Verified, Error> {
        let mut world = World::new(self.settings()?);
        let scene = world.view().scene;
        let (mut walk, mut hashes) = (Walk { scene: &scene, alike: Tick(0) }, 0);
        for tick in Tick(1).until(self.info.ticks + 1) {
            let stored = self.moment(tick)?;
            world.step(&stored.step);
            let view = world.view();
            let simulated = Sample {
                step: stored.step.clone(),
                hash: stored.hash.map(|_| world.hash()),
                seen: Some((view.bodies.iter().map(store_pose).collect(), view.status.score)),
                exact: Some(view.bodies),
            };
            if let mismatch @ Some(_) = walk.compare(tick, [&stored, &simulated]) {
                return Ok(Verified { hashes, mismatch });
            }
            hashes += u32::from(stored.hash.is_some());
            progress(tick);
        }
        Ok(Verified { hashes, mismatch: None })
    }

    /// Compares the ticks that both files have, under whatever rules they were recorded.
    pub fn diff(&mut self, other: &mut Replay) -> Result<Comparison, Error> {
        let both = [&self.info, &other.info];
        let shared = both[0].ticks.min(both[1].ticks);
        let settings = Difference::of("match", "arena", both.map(|info| &info.arena))
            .or_else(|| Difference::of("match", "seed", both.map(|info| info.seed)))
            .or_else(|| Difference::of("match", "seconds", both.map(|info| info.seconds)));
        let mut mismatch =
            settings.map(|differs| Mismatch { tick: Tick(0), or_earlier: false, differs });
        let scene = self.track.scene.clone();
        let mut walk = Walk { scene: &scene, alike: Tick(0) };
        let mut ticks = Tick(1).until(shared + 1);
        while let (None, Some(tick)) = (&mismatch, ticks.next()) {
            mismatch = walk.compare(tick, [&self.moment(tick)?, &other.moment(tick)?]);
        }
        Ok(Comparison { shared_ticks: shared.0, mismatch })
    }

    fn moment(&mut self, tick: Tick) -> Result<Sample, Error> {
        let entry = &self.log[tick.0 as usize - 1];
        let exact = self.exact.get(&tick).map(|packed| packed.unpack::<Vec<ExactBody>>());
        Ok(Sample {
            step: entry.load()?,
            hash: entry.hash.map(Hex64),
            exact: exact.transpose()?.map(|bodies| bodies.iter().map(load_exact).collect()),
            seen: self.track.at(tick)?.map(|(_, poses)| (poses.clone(), entry.score)),
        })
    }
}

impl Walk<'_> {
    /// Causes come before effects: the log, then bodies, then the hash, which names nothing.
    fn compare(&mut self, tick: Tick, sides: [&Sample; 2]) -> Option<Mismatch> {
        if let Some(differs) = log_difference(sides.map(|side| &side.step)) {
            return Some(Mismatch { tick, or_earlier: false, differs });
        }
        let exact = pair(sides.map(|side| side.exact.as_deref()));
        let hashes = pair(sides.map(|side| side.hash));
        let differs = exact
            .and_then(|bodies| self.body_difference(bodies))
            .or_else(|| self.seen_difference(sides))
            .or_else(|| Difference::of("world", "hash", hashes?));
        if differs.is_none() && (exact.is_some() || hashes.is_some()) {
            self.alike = tick;
        }
        differs.map(|differs| Mismatch { tick, or_earlier: self.alike + 1 < tick, differs })
    }

    fn seen_difference(&self, sides: [&Sample; 2]) -> Option<Difference> {
        let poses = pair(sides.map(Sample::poses)).filter(|[ours, theirs]| ours != theirs);
        let bodies = poses.map(|sides| sides.map(|poses| poses.iter().map(load_pose).collect()));
        let scores = pair(sides.map(|side| side.seen.as_ref().map(|seen| seen.1)));
        bodies
            .and_then(|[ours, theirs]: [Vec<Body>; 2]| self.body_difference([&ours, &theirs]))
            .or_else(|| Difference::of("match", "score", scores?))
    }

    fn body_difference(&self, [ours, theirs]: [&[Body]; 2]) -> Option<Difference> {
        let mut bodies = ours.iter().zip(theirs).zip(&self.scene.moving).enumerate();
        Difference::of("match", "bodies", [ours.len(), theirs.len()]).or_else(|| {
            bodies.find_map(|(index, ((a, b), part))| Difference::of_body(index, part.role, [a, b]))
        })
    }
}

impl Sample {
    /// From the track or else from the exact states, so that a report compares with a replay.
    fn poses(&self) -> Option<Vec<Pose>> {
        let seen = self.seen.as_ref().map(|seen| seen.0.clone());
        seen.or_else(|| Some(self.exact.as_ref()?.iter().map(store_pose).collect()))
    }
}

fn log_difference(steps: [&Step; 2]) -> Option<Difference> {
    let inputs = |seat: Seat| steps.map(|step| step.inputs[seat.index()]);
    Difference::of("log", "events", steps.map(|step| &step.events)).or_else(|| {
        let seat = SEATS.into_iter().find(|&seat| inputs(seat)[0] != inputs(seat)[1])?;
        Difference::of(&format!("seat {seat}"), "input", inputs(seat))
    })
}

fn pair<T>([ours, theirs]: [Option<T>; 2]) -> Option<[T; 2]> {
    Some([ours?, theirs?])
}
