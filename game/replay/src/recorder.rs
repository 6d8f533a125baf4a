//! Turns confirmed ticks into bytes that are only ever appended. It has no clock and no file.

use std::{env::consts, iter, mem, sync::Arc};

use kickback_protocol::{GameStart, Hex64, Lobby, Log, MAX_SEATS, MatchOver, Name, Step, Tick};
use kickback_sim::{FINGERPRINT, View};

use crate::format::{
    self,
    convert::{store_exact, store_pose},
    motion::Motion,
    v1::{Block, End, Entry, Frame, Header, Packed, SEGMENT_TICKS, Scene, Segment},
};

/// A segment ends early once it has this many moves, so that compressing it takes a small part of
/// a drawn frame even while everything is tumbling.
const SEGMENT_MOVES: usize = 6000;

/// Records one match.
pub struct Recorder {
    /// Its scene is empty until the first tick.
    header: Header,
    names: [Option<Name>; MAX_SEATS],
    /// The latest tick recorded.
    tick: Tick,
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
            arena: start.arena.to_string(),
            mode: start.mode.to_string(),
            seed: start.seed,
            seconds: start.seconds,
            started,
            platform: format!("{}-{system}", consts::ARCH),
            seat: start.player_id.map(Into::into),
            desync: None,
            scene: Scene::default(),
        };
        Recorder {
            motion: Motion::new(&header.scene),
            header,
            names: Default::default(),
            tick: Tick(0),
            segment: Segment::default(),
            frames: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// Notes who is in each seat from now on. Only changes are stored.
    pub fn names(&mut self, lobby: &Lobby) {
        for player in &lobby.players {
            let known = &mut self.names[player.player_id.index()];
            if known.as_ref() != Some(&player.name) {
                *known = Some(player.name.clone());
                let name = player.name.to_string();
                self.segment.names.push((self.tick.0, player.player_id.into(), name));
            }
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

    /// The last bytes of the file. `over` is none if the match goes on without this client.
    pub fn finish(mut self, over: Option<&MatchOver>) -> Vec<u8> {
        if self.tick > Tick(0) {
            self.flush();
            let end = over.map(|over| over.void.clone().map_or(End::Finished, End::Void));
            Block::End(end.unwrap_or(End::Left)).append_to(&mut self.bytes);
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
        if !self.frames.is_empty() {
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
