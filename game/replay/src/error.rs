//! Why a file cannot be opened, played or verified, in words for players.

use crate::format::{MAX_FILE_BYTES, VERSION};

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It does not begin as a replay does.
    #[error("this is not a Kickback replay")]
    Foreign,
    /// It is in this later version of the format.
    #[error("this replay needs a newer Kickback: it has format {0}, and this one reads {VERSION}")]
    Newer(u16),
    /// It is over [`MAX_FILE_BYTES`].
    #[error("this file is over {} MiB, which is too large for a replay", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// It ends before its first tick.
    #[error("this replay is cut off before its first tick")]
    Empty,
    /// This is wrong with its contents.
    #[error("this replay is damaged: {0}")]
    Damaged(&'static str),
    /// It has no track to show.
    #[error("this is a desync report, which cannot be played: give it to `kickback-replay diff`")]
    Report,
    /// It was played in this arena, which this build does not have.
    #[error(
        "this was recorded under other rules: this build has no arena \"{0}\", so it cannot verify \
         the file, though a replay can still be watched"
    )]
    UnknownArena(String),
}

/// Refuses a file as damaged unless `holds`.
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Damaged(otherwise)) }
}
