//! Appends to a new file from a thread of its own, so that a slow disk never holds up a frame.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

/// What was written outlives the process at once. After this much quiet it is also forced onto the
/// disk, to outlive the machine; the wait keeps that delay out of closing the file.
const QUIET: Duration = Duration::from_millis(500);

/// A file being written. Dropping it waits for the bytes that are queued.
pub struct FileSink {
    path: PathBuf,
    writer: Option<(mpsc::Sender<Vec<u8>>, JoinHandle<()>)>,
    error: Arc<OnceLock<io::Error>>,
}

impl FileSink {
    /// Creates the file at `path`, and fails if there is one.
    pub fn create(path: &Path) -> io::Result<FileSink> {
        FileSink::start(path, File::create_new(path)?)
    }

    /// Creates `path` and its folder, or if the name is taken, `name-2.ext`, `name-3.ext`, and so on.
    pub fn create_numbered(path: &Path) -> io::Result<FileSink> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let (mut free, mut number) = (path.to_owned(), 1);
        loop {
            match FileSink::create(&free) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                other => return other,
            }
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            free = path
                .with_file_name(name)
                .with_added_extension(path.extension().unwrap_or_default());
        }
    }

    /// Appends to `file`, which is open at `path`.
    pub fn start(path: &Path, file: File) -> io::Result<FileSink> {
        let (queue, queued) = mpsc::channel();
        let error = Arc::<OnceLock<_>>::default();
        let failure = error.clone();
        let thread = thread::Builder::new().name("replay".into()).spawn(move || {
            // After a failed write nothing more is added, so the file is simply cut off there.
            if let Err(error) = append(file, &queued) {
                failure.get_or_init(|| error);
            }
        })?;
        Ok(FileSink { path: path.to_owned(), writer: Some((queue, thread)), error })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Queues `bytes` and returns at once. After an [error](FileSink::error) they are dropped.
    pub fn write(&self, bytes: Vec<u8>) {
        if let Some((queue, _)) = self.writer.as_ref().filter(|_| !bytes.is_empty()) {
            queue.send(bytes).ok();
        }
    }

    /// Why writing stopped, if it has: a full disk, for one. What was written before still opens.
    pub fn error(&self) -> Option<&io::Error> {
        self.error.get()
    }

    /// Waits for the queued bytes, and tells whether all were written.
    pub fn finish(self) -> io::Result<()> {
        let error = self.error.clone();
        drop(self);
        Arc::into_inner(error).and_then(OnceLock::into_inner).map_or(Ok(()), Err)
    }
}

impl Drop for FileSink {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.writer.take() {
            drop(queue);
            thread.join().ok();
        }
    }
}

fn append(mut file: File, queued: &mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    while let Ok(bytes) = queued.recv() {
        file.write_all(&bytes)?;
        loop {
            match queued.recv_timeout(QUIET) {
                Ok(bytes) => file.write_all(&bytes)?,
                Err(mpsc::RecvTimeoutError::Timeout) => break file.sync_data()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_reported_and_stops_nothing() {
        let path = Path::new("/dev/full");
        let sink = FileSink::start(path, File::options().write(true).open(path).unwrap()).unwrap();
        (0..3).for_each(|_| sink.write(vec![1; 100]));
        assert_eq!(sink.finish().unwrap_err().kind(), io::ErrorKind::StorageFull);
    }
}
