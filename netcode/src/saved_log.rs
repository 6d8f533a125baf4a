//! A match's log as a file, and the check that it leads to the result that it claims.
//!
//! The file is JSON, and `docs/library.md` describes it. Its inputs, settings and score are the
//! game's own types, so a game that changes those decides what becomes of its old files.

use derive_where::derive_where;
use kickback_protocol::{
    Game, GameExt, HASH_INTERVAL, Hex64, Log, LogChunk, MAX_CHUNK_TICKS, Simulation, Tick,
};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "kickback-log";
const VERSION: u32 = 1;
/// Above the fullest log that a server takes by default.
const MAX_FILE_BYTES: usize = 512 << 20;

/// A match up to some tick, with all that it takes to simulate it again.
#[derive_where(Clone, Debug, PartialEq)]
pub struct SavedLog<G: Game> {
    /// The fingerprint of the rules that it was played by.
    pub fingerprint: Hex64,
    /// The match's settings.
    pub settings: G::Settings,
    /// Its seed.
    pub seed: u64,
    /// Its inputs and events.
    pub log: Log<G>,
    /// The hash that the saver had at every [`HASH_INTERVAL`]th tick.
    pub hashes: Vec<Hex64>,
    /// The score that they had at the log's end.
    pub score: G::Score,
}

/// Why some bytes are not a saved log of this game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OpenError {
    /// Past the limit of 512 MiB.
    #[error("a saved log has at most {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// From a later release of the library.
    #[error("this log has format version {0}, which needs a newer release")]
    Newer(u32),
    /// Of the game with this name.
    #[error("this is a log of another game: {0:?}")]
    OtherGame(String),
    /// Something else, or cut off or edited.
    #[error("this is not a whole saved log: {0}")]
    Damaged(String),
}

/// Why a saved log does not hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    /// The hash differs here first, and the rules are the same.
    #[error("the log does not lead to its hash at tick {0}")]
    Hash(Tick),
    /// The hashes hold, but the score is not theirs.
    #[error("the log does not lead to its score")]
    Score,
    /// It came out differently, but so it may.
    #[error("the log was played by other rules, and comes out differently by these")]
    OtherRules,
}

/// Every version of the file starts so.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
    game: String,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct FileV1<G: Game> {
    format: String,
    version: u32,
    game: String,
    fingerprint: Hex64,
    settings: G::Settings,
    seed: u64,
    chunks: Vec<LogChunk<G>>,
    hashes: Vec<Hex64>,
    score: G::Score,
}

impl<G: Game> SavedLog<G> {
    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let starts = Tick(0).until(self.log.end()).step_by(MAX_CHUNK_TICKS as usize);
        let file = FileV1::<G> {
            format: FORMAT.into(),
            version: VERSION,
            game: G::NAME.into(),
            fingerprint: self.fingerprint,
            settings: self.settings.clone(),
            seed: self.seed,
            chunks: starts.map(|from| self.log.chunk(from, from + MAX_CHUNK_TICKS)).collect(),
            hashes: self.hashes.clone(),
            score: self.score,
        };
        serde_json::to_vec(&file).expect("a game's data is plain")
    }

    /// Reads a file from anyone.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, OpenError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(OpenError::TooLarge);
        }
        // Windows editors add a byte-order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let header: Header = serde_json::from_slice(bytes).map_err(damaged)?;
        if header.format != FORMAT {
            return Err(damaged("it names another format"));
        } else if header.version > VERSION {
            return Err(OpenError::Newer(header.version));
        } else if header.game != G::NAME {
            return Err(OpenError::OtherGame(header.game.chars().take(64).collect()));
        }

        let file: FileV1<G> = serde_json::from_slice(bytes).map_err(damaged)?;
        let mut log = Log::default();
        for chunk in &file.chunks {
            let steps = chunk.steps().filter(|_| chunk.from == log.end());
            for step in steps.ok_or_else(|| damaged("a chunk does not follow the one before"))? {
                log.push(&step);
            }
        }
        if file.hashes.len() as u32 != log.end().0 / HASH_INTERVAL {
            return Err(damaged("it has too few or too many hashes"));
        }
        let FileV1 { fingerprint, settings, seed, hashes, score, .. } = file;
        let settings = G::accept(settings).map_err(damaged)?;
        Ok(SavedLog { fingerprint, settings, seed, log, hashes, score })
    }

    /// Simulates the log, checks each hash and the score, and returns the state at its end. That
    /// proves that the result follows from the inputs, but not who made them.
    pub fn verify(&self) -> Result<G, VerifyError> {
        let same_rules = self.fingerprint == G::FINGERPRINT;
        let fail = |error| Err(if same_rules { error } else { VerifyError::OtherRules });
        let mut simulation = Simulation::new(G::new(&self.settings, self.seed));
        for &hash in &self.hashes {
            simulation.run(&self.log, simulation.tick() + HASH_INTERVAL);
            if simulation.game.hash() != hash {
                return fail(VerifyError::Hash(simulation.tick()));
            }
        }
        simulation.run(&self.log, self.log.end().min(G::MAX_TICK));
        if simulation.game.score() != self.score {
            return fail(VerifyError::Score);
        }
        Ok(simulation.game)
    }
}

/// The JSON parser quotes what it read, which may be long.
fn damaged(cause: impl ToString) -> OpenError {
    OpenError::Damaged(cause.to_string().chars().take(200).collect())
}
