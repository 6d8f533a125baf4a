//! The files in which windows keep their seats' tokens.
//!
//! A window locks its file for as long as it lives. The system drops the lock however the process
//! ends, so a file that can be locked is one whose seat nobody is sitting in.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::PathBuf,
};

/// More windows than this on one machine play on, but keep no seat.
const MAX_WINDOWS: usize = 32;

pub(super) struct Seats {
    folder: PathBuf,
    mine: Option<File>,
}

impl Seats {
    pub fn new(folder: PathBuf) -> Seats {
        Seats { folder, mine: None }
    }

    pub fn claim(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String> {
        let (file, note) = self.unlocked(false).find_map(|file| {
            let note = io::read_to_string(&file).ok().filter(|note| wanted(note))?;
            Some((file, note))
        })?;
        self.mine = Some(file);
        Some(note)
    }

    pub fn keep(&mut self, note: Option<&str>) -> io::Result<()> {
        if self.mine.is_none() && note.is_some() {
            fs::create_dir_all(&self.folder)?;
            // A fresh note belongs to a window that may be on its way back.
            let spare = |file: &File| {
                file.metadata().is_ok_and(|about| {
                    let age = about.modified().ok().and_then(|time| time.elapsed().ok());
                    about.len() == 0 || age.is_none_or(|age| age > crate::session::NOTE_LIFE)
                })
            };
            let file = self.unlocked(true).find(spare);
            self.mine = Some(file.ok_or_else(|| io::Error::other("no seat file is free"))?);
        }
        let Some(file) = &mut self.mine else { return Ok(()) };
        let note = note.unwrap_or_default();
        file.rewind()?;
        file.write_all(note.as_bytes())?;
        file.set_len(note.len() as u64)
    }

    /// The files that no other window holds, each locked until it is dropped.
    fn unlocked(&self, create: bool) -> impl Iterator<Item = File> {
        let mut options = File::options();
        options.read(true).write(true).create(create);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let open = move |slot| options.open(self.folder.join(format!("{slot}.json"))).ok();
        (0..MAX_WINDOWS).filter_map(open).filter(|file| file.try_lock().is_ok())
    }
}
