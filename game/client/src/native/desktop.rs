//! The [`Host`] of a desktop.

use std::{
    collections::{BTreeMap, VecDeque},
    fs, io,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread::{self, JoinHandle},
};

use bevy::log::{info, warn};
use kickback_netcode::ServerUrl;
use kickback_replay::{EXTENSION, FileSink, REPORT_EXTENSION, Replay};
use kickback_server::Embedded;
use rfd::FileDialog;

use super::{seats::Seats, settings_file::SettingsFile, unless_missing};
use crate::platform::{Answer, FileKind, Host, SettingsEdit, Sink};

/// Where `kickback-server` listens by default, and [`ServerUrl::default`] points.
const LOCAL_SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 7100);
const UNPOISONED: &str = "nothing panics under this lock";

/// Keeps settings in one folder, and replays, reports and seats in another.
pub struct Desktop {
    settings: SettingsFile,
    /// The latest update of the settings.
    updating: Option<JoinHandle<()>>,
    data: PathBuf,
    /// Replays that could not be stored, by name.
    held: Mutex<BTreeMap<String, Vec<u8>>>,
    seats: Seats,
    server: Option<Embedded>,
    opener: Opener,
    troubles: Arc<Mutex<VecDeque<String>>>,
}

/// Reads replay files in the background, for [`Host::take_opened`].
#[derive(Clone, Default)]
pub struct Opener(Arc<Mutex<Option<Result<Replay, String>>>>);

impl Opener {
    /// Starts to read `path`.
    pub fn open(&self, path: PathBuf) {
        self.open_chosen(|| Some(path));
    }

    fn open_chosen(&self, choose: impl FnOnce() -> Option<PathBuf> + Send + 'static) {
        let opened = self.0.clone();
        thread::spawn(move || {
            let Some(path) = choose() else { return };
            let read = Replay::open(&path).map_err(|error| format!("{}: {error}", path.display()));
            *opened.lock().expect(UNPOISONED) = Some(read);
        });
    }
}

impl Desktop {
    /// The folders are made when there is something to put in them.
    pub fn new(config: &Path, data: &Path) -> Desktop {
        Desktop {
            settings: SettingsFile::new(config),
            updating: None,
            data: data.into(),
            held: Mutex::default(),
            seats: Seats::new(data.join("seats")),
            server: None,
            opener: Opener::default(),
            troubles: Arc::default(),
        }
    }

    /// A way to open a replay from outside the game.
    pub fn opener(&self) -> Opener {
        self.opener.clone()
    }

    fn folder(&self, kind: FileKind) -> PathBuf {
        self.data.join(match kind {
            FileKind::Replay => "replays",
            FileKind::DesyncReport => "desyncs",
        })
    }

    fn held(&self, name: &str) -> Option<Vec<u8>> {
        self.held.lock().expect(UNPOISONED).get(name).cloned()
    }

    /// Where a file that [`Host::files`] named is.
    fn path(&self, name: &str) -> PathBuf {
        let is_report = name.ends_with(REPORT_EXTENSION);
        self.folder(if is_report { FileKind::DesyncReport } else { FileKind::Replay }).join(name)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(thread) = self.updating.take() {
            thread.join().ok();
        }
    }
}

fn file_name(kind: FileKind, title: &str) -> String {
    let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d_%H-%M-%S");
    format!("{time}_{title}.{}", kind.extension())
}

/// Does `work` on a thread of its own.
fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> (Answer<T>, JoinHandle<()>) {
    let (sender, answer) = mpsc::channel();
    // Whoever asked may have lost interest.
    (answer, thread::spawn(move || sender.send(work()).unwrap_or_default()))
}

impl Sink for FileSink {
    fn place(&self) -> String {
        self.path().display().to_string()
    }

    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.write(bytes);
        self.error().map_or(Ok(()), |error| Err(error.kind().into()))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let path = self.path().to_owned();
        FileSink::finish(*self)?;
        // Writing to a file that has been deleted succeeds.
        fs::metadata(path).map(drop)
    }
}

impl Host for Desktop {
    fn server(&mut self) -> ServerUrl {
        // Whoever gets the port first is the server, so two windows cannot both start one.
        if self.server.is_none() {
            match kickback_server::embed(LOCAL_SERVER) {
                Ok(server) => {
                    info!("started a server inside the game, at {}", server.url());
                    self.server = Some(server);
                }
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                Err(error) => warn!("could not start a server at {LOCAL_SERVER}: {error}"),
            }
        }
        ServerUrl::default()
    }

    fn read_settings(&self) -> io::Result<Option<Vec<u8>>> {
        self.settings.read()
    }

    fn update_settings(&mut self, edit: Box<SettingsEdit>) -> Answer<io::Result<Option<Vec<u8>>>> {
        let file = self.settings.clone();
        let (answer, thread) = in_background(move || file.update(&edit));
        self.updating = Some(thread);
        answer
    }

    fn set_settings_aside(&self) -> io::Result<String> {
        Ok(self.settings.set_aside()?.display().to_string())
    }

    fn claim_seat(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String> {
        self.seats.claim(wanted)
    }

    fn keep_seat(&mut self, note: Option<&str>) -> io::Result<()> {
        self.seats.keep(note)
    }

    fn create(&self, kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>> {
        let path = self.folder(kind).join(file_name(kind, title));
        Ok(Box::new(FileSink::create_numbered(&path)?))
    }

    fn hold_replay(&self, title: &str, bytes: Vec<u8>) {
        // The failed attempt to store it may have left a file of the plain name.
        let name = file_name(FileKind::Replay, &format!("{title}_unsaved"));
        self.held.lock().expect(UNPOISONED).insert(name, bytes);
    }

    fn files(&self) -> Answer<io::Result<Vec<String>>> {
        let folders =
            [FileKind::Replay, FileKind::DesyncReport].map(|kind| (self.folder(kind), kind));
        let mut all: Vec<_> = self.held.lock().expect(UNPOISONED).keys().cloned().collect();
        let list = move || {
            for (folder, kind) in folders {
                let entries = match unless_missing(fs::read_dir(folder)) {
                    // Whatever is wrong with the folder, the player must get at what is held.
                    Err(_) if !all.is_empty() => continue,
                    entries => entries?.into_iter().flatten(),
                };
                let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
                all.extend(names.filter(|name| name.ends_with(kind.extension())));
            }
            all.sort_by(|a, b| b.cmp(a));
            Ok(all)
        };
        in_background(list).0
    }

    fn read_file(&self, name: &str) -> Answer<Result<Replay, kickback_replay::Error>> {
        let (path, held) = (self.path(name), self.held(name));
        let read =
            move || held.map_or_else(|| Replay::open(&path), |bytes| Replay::from_bytes(&bytes));
        in_background(read).0
    }

    fn export_file(&self, name: &str) {
        let (from, dialog) = (self.path(name), FileDialog::new().set_file_name(name));
        let (held, troubles) = (self.held(name), self.troubles.clone());
        thread::spawn(move || {
            let Some(to) = dialog.save_file() else { return };
            // Read whole first: copying a file onto itself would empty it.
            let bytes = held.map_or_else(|| fs::read(&from), Ok);
            if let Err(error) = bytes.and_then(|bytes| fs::write(&to, bytes)) {
                let trouble = format!("{} could not be written: {error}", to.display());
                troubles.lock().expect(UNPOISONED).push_back(trouble);
            }
        });
    }

    fn delete_file(&self, name: &str) {
        if self.held.lock().expect(UNPOISONED).remove(name).is_some() {
            return;
        }
        if let Err(error) = unless_missing(fs::remove_file(self.path(name))) {
            let trouble = format!("{name} could not be deleted: {error}");
            self.troubles.lock().expect(UNPOISONED).push_back(trouble);
        }
    }

    fn take_trouble(&self) -> Option<String> {
        self.troubles.lock().expect(UNPOISONED).pop_front()
    }

    fn pick_replay(&self) {
        let dialog = FileDialog::new().set_directory(self.folder(FileKind::Replay));
        self.opener.open_chosen(|| dialog.add_filter("Kickback replays", &[EXTENSION]).pick_file());
    }

    fn take_opened(&mut self) -> Option<Result<Replay, String>> {
        self.opener.0.lock().expect(UNPOISONED).take()
    }
}
