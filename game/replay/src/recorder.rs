//! Turns confirmed ticks into bytes that are only ever appended. It has no clock and no file.

use std::{collections::HashSet, env::consts, iter, mem, sync::Arc};

use kickback_protocol::{Hex64, Name, Seat, Tick};
use kickback_sim::{FINGERPRINT, GameStart, Log, MatchOver, Step, View};

use crate::{
    format::{
        self,
        convert::{store_exact, store_pose},
        motion::Motion,
        v1::{Block, End, Entry, Frame, Header, Packed, SEGMENT_TICKS, Scene, Segment},
    },
    reader::MAX_NAMES,
};

/// A segment ends early once it has this many moves, so that compressing it takes a small part of
/// a drawn frame even while everything is tumbling.
const SEGMENT_MOVES: usize = 6000;

/// Records one match.
pub struct Recorder {
    /// Its scene is empty until the first tick.
    header: Header,
    /// Those that are in the file, or in `segment`.
    names: HashSet<(Tick, Seat, Name)>,
    /// The latest tick recorded.
    tick: Tick,
    /// The score then.
    score: [u8; 2],
    segment: Segment,
    frames: Vec<Frame>,
    motion: Motion,
    bytes: Vec<u8>,
}

impl Recorder {
    /// For the match that `start` announces, at `started` seconds since 1970.
    pub fn new(start: &GameStart, started: u64) -> Recorder {
        let system = if cfg!(target_family = "wasm") { "browser" } else { consts::OS };
        let header = Header {
            fingerprint: FINGERPRINT.0,
            match_id: start.match_id.0,
            arena: start.settings.arena.to_string(),
            mode: start.mode.to_string(),
            seed: start.seed,
            seconds: start.settings.seconds,
            started,
            platform: format!("{}-{system}", consts::ARCH),
            seat: start.player_id.map(Into::into),
            desync: None,
            scene: Scene::default(),
        };
        Recorder {
            motion: Motion::new(&header.scene),
            header,
            names: HashSet::new(),
            tick: Tick(0),
            score: [0; 2],
            segment: Segment::default(),
            frames: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// Notes who held `seat` from `tick` on, which may be long past or yet to come.
    ///
    /// A repeat is not stored, nor a name beyond the most that a reader takes: whoever renames
    /// themselves without end must not make the others' files unreadable.
    pub fn name(&mut self, tick: Tick, seat: Seat, name: &Name) {
        if self.names.len() < MAX_NAMES && self.names.insert((tick, seat, name.clone())) {
            self.segment.names.push((tick.0, seat.into(), name.to_string()));
        }
    }

    /// Records that `step` led to `view`. Ticks count up from 1; one that goes back, after a
    /// repair, replaces all that was recorded from there on.
    pub fn tick(&mut self, step: &Step, view: &View, hash: Option<Hex64>) {
        if self.header.scene.moving.is_empty() {
            self.header.scene = Scene::store(view);
            self.bytes = begin(&self.header);
        }
        if view.tick != self.tick + 1 {
            self.flush();
        }
        if self.frames.is_empty() {
            (self.segment.first, self.motion) = (view.tick.0, Motion::new(&self.header.scene));
        }
        self.tick = view.tick;

        let goals = view.status.goals.iter().filter(|goal| goal.tick == view.tick);
        self.segment.entries.push(Entry {
            hash: hash.map(|hash| hash.0),
            score: view.status.score,
            goals: goals.map(|goal| (goal.team.into(), goal.scorer.map(Into::into))).collect(),
            ..Entry::store(step)
        });
        self.score = view.status.score;
        let moves = self.motion.encode(view.bodies.iter().map(store_pose));
        self.frames.push(Frame::store(view, moves));
        let moves: usize = self.frames.iter().map(|frame| frame.moves.len()).sum();
        if self.frames.len() == SEGMENT_TICKS || moves >= SEGMENT_MOVES {
            self.flush();
        }
    }

    /// The bytes to append to the file: a block every two seconds of play, and mostly none.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        mem::take(&mut self.bytes)
    }

    /// The last bytes of the file. `over` is none if the match goes on without this client. A
    /// recording that is behind the match, or out of sync, does not pass for its result.
    pub fn finish(mut self, over: Option<&MatchOver>) -> Vec<u8> {
        if self.tick > Tick(0) {
            self.flush();
            let end = match over {
                Some(MatchOver { void: Some(why), .. }) => End::Void(why.clone()),
                Some(over) if over.score == self.score => End::Finished,
                _ => End::Left,
            };
            Block::End(end).append_to(&mut self.bytes);
        }
        self.bytes
    }

    /// A whole file about a divergence found at `tick`: the log, and the exact `views` around it.
    pub fn desync_report(&self, tick: Tick, log: &Log, views: &[Arc<View>]) -> Vec<u8> {
        self.desync_pieces(tick, log.clone(), views.to_vec()).collect::<Vec<_>>().concat()
    }

    /// The same file in small pieces, each compressed when it is asked for. On `rubble` all of them
    /// together take longer than a frame.
    pub fn desync_pieces(
        &self,
        tick: Tick,
        log: Log,
        views: Vec<Arc<View>>,
    ) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
        let scene = views.first().map_or_else(|| self.header.scene.clone(), |at| Scene::store(at));
        let header = begin(&Header { desync: Some(tick.0), scene, ..self.header.clone() });
        let end = log.end();
        let segments = Tick(0).until(end).step_by(SEGMENT_TICKS).map(move |from| {
            let ticks = from.until(end).take(SEGMENT_TICKS);
            let entries = ticks.map(|tick| Entry::store(&log.step(tick))).collect();
            let segment = Segment { first: from.0 + 1, entries, names: Vec::new() };
            Block::Segment(Packed::new(&segment), None)
        });
        let states = views.into_iter().map(|view| {
            let bodies: Vec<_> = view.bodies.iter().map(store_exact).collect();
            Block::Exact(view.tick.0, Packed::new(&bodies))
        });
        let blocks = segments.chain(states).chain([Block::End(End::Finished)]);
        iter::once(header).chain(blocks.map(|block| {
            let mut piece = Vec::new();
            block.append_to(&mut piece);
            piece
        }))
    }

    /// Makes the next [`take_bytes`](Recorder::take_bytes) include every tick so far.
    pub fn flush(&mut self) {
        if self.frames.is_empty() {
            // Names that came after the last tick go in a segment that replaces no tick.
            self.segment.first = self.tick.0 + 1;
        }
        if self.tick > Tick(0) && !(self.frames.is_empty() && self.segment.names.is_empty()) {
            let (segment, frames) = (mem::take(&mut self.segment), mem::take(&mut self.frames));
            let block = Block::Segment(Packed::new(&segment), Some(Packed::new(&frames)));
            block.append_to(&mut self.bytes);
        }
    }
}

fn begin(header: &Header) -> Vec<u8> {
    let mut file = format::preamble();
    Block::Header(Packed::new(header)).append_to(&mut file);
    file
}

#[cfg(test)]
mod tests {

    use kickback_protocol::Mode;
    use kickback_sim::World;
    use kickback_sim::{Arena, Event};

    use super::*;
    use crate::{Ending, Error, Replay};

    /// One second on the table, under a header that `edit` has changed.
    fn recorded(edit: impl FnOnce(&mut Header), over: Option<&MatchOver>) -> Replay {
        let start = GameStart {
            match_id: Hex64(1),
            player_id: None,
            token: None,
            mode: Mode::Lockstep,
            strict: false,
            settings: kickback_sim::MatchOptions {
                arena: Arena::Table,
                seconds: 60,
                ..Default::default()
            },
            seed: 1,
            log_end: None,
            round: 0,
        };
        let (mut world, mut recorder) =
            (World::new(start.settings.with_seed(start.seed)), Recorder::new(&start, 0));
        edit(&mut recorder.header);
        let mut step =
            Step { events: vec![Event::SeatTaken(kickback_sim::SEATS[0])], ..Step::default() };
        for _ in 0..60 {
            world.step(&step);
            recorder.tick(&step, &world.view(), world.tick().is_hashed().then(|| world.hash()));
            step = step.held();
        }
        Replay::from_bytes(&recorder.finish(over)).unwrap()
    }

    #[test]
    fn a_file_with_another_fingerprint_is_verified_by_what_it_holds() {
        let verify = |edit: fn(&mut Header)| {
            let other_rules = |header: &mut Header| {
                header.fingerprint ^= 1;
                edit(header);
            };
            recorded(other_rules, None).verify(|_| ())
        };
        let same_simulation = verify(|_| ()).unwrap();
        assert_eq!((same_simulation.hashes, same_simulation.mismatch), (2, None));
        let other_simulation = verify(|header| header.seconds = 59).unwrap();
        assert_eq!(other_simulation.mismatch.unwrap().tick, Tick(30));
        let other_arena = verify(|header| header.arena = "moon".into());
        assert!(matches!(other_arena, Err(Error::UnknownArena(arena)) if arena == "moon"));
    }

    #[test]
    fn no_text_of_a_file_can_disturb_a_terminal_or_the_screen() {
        const HOSTILE: &str = "a\u{202e}b\u{1b}c\u{2066}\nd";
        let edit = |header: &mut Header| {
            header.arena = HOSTILE.into();
            header.mode = HOSTILE.into();
            header.platform = HOSTILE.into();
        };
        let over = MatchOver { score: [0, 0], void: Some(HOSTILE.into()), verified: false };
        let info = recorded(edit, Some(&over)).info().clone();
        assert_eq!([info.arena, info.mode, info.platform], ["abc d"; 3]);
        assert_eq!(info.ending, Ending::Void("abc d".into()));
    }
}
