//! The stored recordings as a player thinks of them: one entry a match.
//!
//! A match can be in several files, because each reload, restart or second window records it anew
//! from its first tick. Files are read newest first, and only as far as the player pages.

use std::{collections::VecDeque, io};

use kickback_replay::{Ending, Error, Info, Replay};

use crate::platform::{Answer, Host};

/// So many files are read at a time. Each is whole in memory meanwhile.
const READS_AT_ONCE: usize = 4;
/// What a practice match has in its file's name, since the format has no field for it.
pub(super) const PRACTICE_MARK: &str = "_practice";

/// The recordings, as far as they have been read.
#[derive(Default)]
pub struct Library {
    /// Newest first.
    pub entries: Vec<Entry>,
    listing: Option<Answer<io::Result<Vec<String>>>>,
    unread: VecDeque<String>,
    reading: VecDeque<(String, Answer<Result<Replay, Error>>)>,
}

/// A match, a desync report, or a file that does not open.
pub struct Entry {
    /// The file with the most of it.
    pub file: String,
    /// The match's other files.
    pub lesser_files: Vec<String>,
    /// What is in `file`, or why it does not open.
    pub contents: Result<Contents, Error>,
}

/// What a list says of a file.
pub struct Contents {
    /// As the file has it.
    pub info: Info,
    /// How long was played, in ticks of the match clock. None in a desync report.
    pub played: Option<u32>,
}

impl Library {
    /// Starts to list what `host` has now.
    pub fn open(host: &dyn Host) -> Library {
        Library { listing: Some(host.files()), ..Library::default() }
    }

    /// Reads on, without waiting, towards `wanted` entries. Fails once if there can be no list.
    pub fn read_on(&mut self, host: &dyn Host, wanted: usize) -> io::Result<()> {
        if let Some(names) = self.listing.as_ref().and_then(|listing| listing.try_recv().ok()) {
            self.listing = None;
            self.unread = names?.into();
        }
        while let Some(read) = self.reading.front().and_then(|(_, read)| read.try_recv().ok())
            && let Some((file, _)) = self.reading.pop_front()
        {
            self.add(file, read);
        }
        while self.reading.len() < READS_AT_ONCE
            && self.entries.len() + self.reading.len() < wanted
            && let Some(file) = self.unread.pop_front()
        {
            let read = host.read_file(&file);
            self.reading.push_back((file, read));
        }
        Ok(())
    }

    /// Whether the host has yet to answer something.
    pub fn is_busy(&self) -> bool {
        self.listing.is_some() || !self.reading.is_empty()
    }

    /// How many entries there are in all, if each file that is not yet read makes one.
    pub fn count(&self) -> usize {
        self.entries.len() + self.reading.len() + self.unread.len()
    }

    /// Deletes all the files of the entry at `index`.
    pub fn delete(&mut self, host: &dyn Host, index: usize) {
        let Entry { file, lesser_files, .. } = self.entries.remove(index);
        for file in lesser_files.iter().chain([&file]) {
            host.delete_file(file);
        }
    }

    fn add(&mut self, file: String, read: Result<Replay, Error>) {
        let contents = read.map(|mut replay| {
            let info = replay.info().clone();
            Contents { played: replay.clock(info.ticks).ok(), info }
        });
        let mut new = Entry { file, lesser_files: Vec::new(), contents };
        let same_match = |known: &&mut Entry| known.match_key() == new.match_key();
        let known = new.match_key().and_then(|_| self.entries.iter_mut().find(same_match));
        let Some(known) = known else { return self.entries.push(new) };
        if new.completeness() > known.completeness() {
            std::mem::swap(known, &mut new);
        }
        known.lesser_files.append(&mut new.lesser_files);
        known.lesser_files.push(new.file);
    }
}

impl Entry {
    /// Whether it was played against bots, without a server.
    pub fn is_practice(&self) -> bool {
        self.file.contains(PRACTICE_MARK)
    }

    fn replay_info(&self) -> Option<&Info> {
        let info = &self.contents.as_ref().ok()?.info;
        info.desync.is_none().then_some(info)
    }

    /// The same for all replays of one match.
    fn match_key(&self) -> Option<(u64, u64)> {
        self.replay_info().map(|info| (info.match_id.0, info.seed))
    }

    /// A file that has the match's end comes before any that lacks it, and then the longer one.
    fn completeness(&self) -> Option<(bool, u32)> {
        let info = self.replay_info()?;
        Some((matches!(info.ending, Ending::Finished | Ending::Void(_)), info.ticks.0))
    }
}
