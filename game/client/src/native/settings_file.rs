//! `settings.json`, which all of a user's windows share.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use kickback_replay::FileSink;

use super::unless_missing;
use crate::platform::SettingsEdit;

/// Settings are well under a kilobyte. A file that is cut off here counts as damaged.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub(super) struct SettingsFile {
    folder: PathBuf,
}

impl SettingsFile {
    pub fn new(folder: &Path) -> SettingsFile {
        SettingsFile { folder: folder.into() }
    }

    /// It needs no lock, because the file is only ever replaced whole.
    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        let Some(file) = unless_missing(File::open(self.path()))? else { return Ok(None) };
        let mut bytes = Vec::new();
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Applies `edit` while no other window can, and returns what the file then holds.
    pub fn update(&self, edit: &SettingsEdit) -> io::Result<Option<Vec<u8>>> {
        let stored = self.read()?;
        if edit(stored.as_deref())?.is_none() {
            return Ok(stored);
        }
        let _lock = self.lock()?;
        // Another window may have written while this one waited for the lock.
        let stored = self.read()?;
        let Some(json) = edit(stored.as_deref())? else { return Ok(stored) };
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(json.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(self.path())?;
        Ok(Some(json.into_bytes()))
    }

    /// Renames the file, and tells to what.
    pub fn set_aside(&self) -> io::Result<PathBuf> {
        // An empty file holds the name, so that no earlier one is replaced.
        let holder = FileSink::create_numbered(&self.folder.join("settings-set-aside.json"))?;
        let aside = holder.path().to_owned();
        holder.finish()?;
        fs::rename(self.path(), &aside)?;
        Ok(aside)
    }

    fn path(&self) -> PathBuf {
        self.folder.join("settings.json")
    }

    /// The lock is on a file of its own: one on the settings would go with the file it replaces.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("settings.lock"))?;
        match file.lock() {
            // Where a file system has no locks, a rare lost change is better than no settings.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn no_edit_is_lost_among_windows_that_write_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let file = SettingsFile::new(folder.path());
        let lengthen: &SettingsEdit =
            &|stored| Ok(Some("x".repeat(stored.map_or(0, <[u8]>::len) + 1)));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..10 {
                        file.update(lengthen).unwrap();
                    }
                });
            }
        });
        assert_eq!(file.read().unwrap().unwrap().len(), 40);
    }
}
