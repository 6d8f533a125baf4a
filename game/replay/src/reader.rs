//! Opens a file: checks every block, reads the log, and leaves the track packed until it is played.

use std::{collections::BTreeMap, fmt, fs::File, io::Read, path::Path, sync::Arc};

use kickback_protocol::{Hex64, Name, Seat, Tick, clean_line};
use kickback_sim::{Goal, SEATS, Scene};
use serde::Serialize;

use crate::{
    Error, MAX_FILE_BYTES,
    error::require,
    format::{
        self,
        convert::load,
        v1::{self, Block, End, Entry, Packed, SEGMENT_TICKS},
    },
    playback::PoseTrack,
    scoresheet::Scoresheet,
};

// Compression lets a small file stand for a huge one, so its contents have limits of their own,
// each many times what a match needs.
const MAX_TICKS: usize = 1 << 16;
const MAX_BLOCKS: usize = 1 << 14;
pub const MAX_NAMES: usize = 1 << 12;
/// Unpacked, of the parts that are read on opening.
const MAX_LOG_BYTES: u64 = 8 << 20;
/// Unpacked, of the parts that are read one at a time.
const MAX_TRACK_BYTES: u64 = 256 << 20;
/// Of the text in a file, in characters.
const MAX_TEXT: usize = 200;

/// An open replay or desync report.
pub struct Replay {
    pub(crate) info: Info,
    /// Entry `t` led to tick `t + 1`.
    pub(crate) log: Vec<Entry>,
    pub(crate) track: PoseTrack,
    pub(crate) exact: BTreeMap<Tick, Packed>,
    pub(crate) scoresheet: Scoresheet,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Info {
    /// The arena's name, which a later release may no longer know.
    pub arena: String,
    /// The netcode's name.
    pub mode: String,
    /// The world's seed.
    pub seed: u64,
    /// The length of regular time.
    pub seconds: u16,
    /// The same in every recording of one match.
    pub match_id: Hex64,
    /// Of the rules that it was played under.
    pub fingerprint: Hex64,
    /// Where it was recorded, such as `x86_64-linux` or `wasm32-browser`.
    pub platform: String,
    /// When, in seconds since 1970.
    pub started: u64,
    /// By whom; none for a spectator.
    pub seat: Option<Seat>,
    /// The last tick.
    pub ticks: Tick,
    /// The score then.
    pub score: [u8; 2],
    /// The goals that stand, in order. [`Replay::goals`] tells more about them.
    pub goals: Vec<Goal>,
    /// The last player in each seat that had one.
    pub players: Vec<(Seat, Name)>,
    /// How the file ends.
    pub ending: Ending,
    /// For a desync report: the first tick whose hashes differed.
    pub desync: Option<Tick>,
}

/// How a file ends. Each kind plays up to there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// With the match.
    Finished,
    /// With a match that does not count, for this reason.
    Void(String),
    /// When its recorder left the match.
    Left,
    /// Too early, as after a crash, or while it is still being written.
    CutOff,
    /// At a block that cannot be read.
    Damaged {
        /// Where in the file that block begins.
        offset: usize,
    },
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Finished => write!(f, "complete"),
            Ending::Void(reason) => write!(f, "the match was void: {reason}"),
            Ending::Left => write!(f, "recorded until its player left"),
            Ending::CutOff => write!(f, "cut off, and plays as far as it goes"),
            Ending::Damaged { offset } => {
                write!(f, "damaged at byte {offset}, and plays as far as that")
            }
        }
    }
}

/// What is left of the limits while a file is read.
struct Budget {
    log_bytes: u64,
    track_bytes: u64,
    blocks: usize,
}

impl Replay {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Replay, Error> {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES as u64 {
            return Err(Error::TooLarge);
        }
        // A pipe or a device has no length to go by.
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Replay::from_bytes(&bytes)
    }

    /// Reads a file, or as much of it as is there and whole: [`Info::ending`] tells.
    pub fn from_bytes(file: &[u8]) -> Result<Replay, Error> {
        let mut rest = format::after_preamble(file)?;
        if file.len() > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        let mut replay = match Block::take_from(&mut rest)?.ok_or(Error::Empty)? {
            Block::Header(header) => Replay::new(header.unpack()?)?,
            _ => return Err(Error::Damaged("it has no header")),
        };
        let mut budget =
            Budget { log_bytes: MAX_LOG_BYTES, track_bytes: MAX_TRACK_BYTES, blocks: MAX_BLOCKS };
        replay.info.ending = loop {
            let offset = file.len() - rest.len();
            match Block::take_from(&mut rest) {
                Ok(None) => break Ending::CutOff,
                Ok(Some(Block::End(End::Finished))) => break Ending::Finished,
                Ok(Some(Block::End(End::Void(reason)))) => break Ending::Void(printable(&reason)),
                Ok(Some(Block::End(End::Left))) => break Ending::Left,
                Ok(Some(block)) => replay.add(block, &mut budget)?,
                Err(error) if replay.log.is_empty() => return Err(error),
                Err(_) => break Ending::Damaged { offset },
            }
        };
        replay.sum_up()?;
        Ok(replay)
    }

    /// What it holds.
    pub fn info(&self) -> &Info {
        &self.info
    }

    fn new(header: v1::Header) -> Result<Replay, Error> {
        // An arena that the game has since dropped is still drawn from the scene in the file.
        let scene: Scene = header.scene.load(header.arena.parse().unwrap_or_default())?;
        let info = Info {
            arena: printable(&header.arena),
            mode: printable(&header.mode),
            seed: header.seed,
            seconds: header.seconds,
            match_id: Hex64(header.match_id),
            fingerprint: Hex64(header.fingerprint),
            platform: printable(&header.platform),
            started: header.started,
            seat: header.seat.map(load).transpose()?,
            ticks: Tick(0),
            score: [0; 2],
            goals: Vec::new(),
            players: Vec::new(),
            ending: Ending::CutOff,
            desync: header.desync.map(Tick),
        };
        let track = PoseTrack::new(Arc::new(scene), header.scene);
        let scoresheet = Scoresheet::default();
        Ok(Replay { info, log: Vec::new(), track, exact: BTreeMap::new(), scoresheet })
    }

    fn add(&mut self, block: Block, budget: &mut Budget) -> Result<(), Error> {
        match block {
            Block::Segment(segment, frames) => {
                budget.spend(segment.length, frames.as_ref().map_or(0, |frames| frames.length))?;
                let v1::Segment { first, entries, names } = segment.unpack()?;
                let kept = (first as usize).wrapping_sub(1);
                require(kept <= self.log.len(), "some ticks are missing")?;
                let fits = entries.len() <= SEGMENT_TICKS && kept + entries.len() <= MAX_TICKS;
                require(fits, "it has too many ticks")?;
                self.track.add(Tick(first), entries.len(), frames);
                self.log.truncate(kept);
                self.log.extend(entries);
                let name_count = self.scoresheet.name_count() + names.len();
                require(name_count <= MAX_NAMES, "it has too many names")?;
                for (tick, seat, name) in names {
                    self.scoresheet.add_name(Tick(tick), load(seat)?, Name::new(&name));
                }
            }
            Block::Exact(tick, bodies) => {
                budget.spend(0, bodies.length)?;
                self.exact.insert(Tick(tick), bodies);
            }
            Block::Header(_) | Block::End(_) => return Err(Error::Damaged("it has two headers")),
        }
        Ok(())
    }

    fn sum_up(&mut self) -> Result<(), Error> {
        self.info.score = self.log.last().ok_or(Error::Empty)?.score;
        self.info.ticks = Tick(self.log.len() as u32);
        for (entry, tick) in self.log.iter().zip((1..).map(Tick)) {
            self.scoresheet.add_entry(tick, entry)?;
        }
        self.info.goals = self.scoresheet.goals(self.info.ticks);
        let last = |seat| Some((seat, self.scoresheet.name(seat, self.info.ticks)?.clone()));
        self.info.players = SEATS.into_iter().filter_map(last).collect();
        Ok(())
    }
}

impl Budget {
    fn spend(&mut self, log_bytes: u32, track_bytes: u32) -> Result<(), Error> {
        let spent = || Error::Damaged("it holds far more than a match can");
        self.blocks = self.blocks.checked_sub(1).ok_or_else(spent)?;
        self.log_bytes = self.log_bytes.checked_sub(log_bytes.into()).ok_or_else(spent)?;
        self.track_bytes = self.track_bytes.checked_sub(track_bytes.into()).ok_or_else(spent)?;
        Ok(())
    }
}

/// Text from a file, made safe for a terminal and for the screen.
fn printable(text: &str) -> String {
    clean_line(text).chars().take(MAX_TEXT).collect()
}
