//! Replay files and desync reports, as `docs/replays.md` describes them.
//!
//! A [`Recorder`] turns confirmed ticks into bytes to append to a file. A [`Replay`] plays such a
//! file without simulating, checks it against the rules, and compares it with another.

mod compare;
mod error;
mod format;
mod fuzzing;
mod playback;
mod reader;
mod recorder;
mod scoresheet;
#[cfg(not(target_family = "wasm"))]
mod sink;

pub use compare::{Comparison, Mismatch, Verified};
pub use error::Error;
pub use format::MAX_FILE_BYTES;
pub use fuzzing::fuzz;
pub use reader::{Ending, Info, Replay};
pub use recorder::Recorder;
pub use scoresheet::ScoredGoal;
#[cfg(not(target_family = "wasm"))]
pub use sink::FileSink;

/// The end of a replay's file name.
pub const EXTENSION: &str = "kbreplay";
/// The end of a desync report's file name.
pub const REPORT_EXTENSION: &str = "kbdesync";
