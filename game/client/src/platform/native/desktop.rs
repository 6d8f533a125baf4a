//! The [`Host`] of a desktop.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use bevy::log::{info, warn};
use kickback_netcode::ServerUrl;
use kickback_replay::{EXTENSION, FileSink, REPORT_EXTENSION, Replay};
use kickback_server::Embedded;
use rfd::FileDialog;

use super::seats::Seats;
use crate::platform::{FileKind, Host, Sink};

/// Where `kickback-server` listens by default, and [`ServerUrl::default`] points.
const LOCAL_SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 7100);
/// Settings are well under a kilobyte. A file that is cut off here counts as damaged.
const MAX_SETTINGS_BYTES: u64 = 1 << 20;
const UNPOISONED: &str = "nothing panics under this lock";

/// Keeps settings in one folder, and replays, reports and seats in another.
pub struct Desktop {
    config: PathBuf,
    data: PathBuf,
    seats: Seats,
    server: Option<Embedded>,
    opener: Opener,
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
        let (seats, opener) = (Seats::new(data.join("seats")), Opener::default());
        Desktop { config: config.into(), data: data.into(), seats, server: None, opener }
    }

    /// A way to open a replay from outside the game.
    pub fn opener(&self) -> Opener {
        self.opener.clone()
    }

    fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    fn replay_folder(&self) -> PathBuf {
        self.data.join("replays")
    }
}

impl Sink for FileSink {
    fn place(&self) -> String {
        self.path().display().to_string()
    }

    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.write(bytes);
        self.error().map_or(Ok(()), |error| Err(error.kind().into()))
    }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

impl Host for Desktop {
    fn server(&mut self) -> ServerUrl {
        // Whoever gets the port first is the server, so two windows cannot both start one.
        if self.server.is_none() {
            match Embedded::start(LOCAL_SERVER) {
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
        let Some(file) = unless_missing(File::open(self.settings()))? else { return Ok(None) };
        let mut bytes = Vec::new();
        file.take(MAX_SETTINGS_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn write_settings(&self, json: &str) -> io::Result<()> {
        fs::create_dir_all(&self.config)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.config)?;
        file.write_all(json.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(self.settings())?;
        Ok(())
    }

    fn set_settings_aside(&self) -> io::Result<String> {
        // An empty file holds the name, so that no earlier one is replaced.
        let aside = FileSink::create_numbered(&self.config.join("settings-set-aside.json"))?
            .path()
            .to_owned();
        fs::rename(self.settings(), &aside)?;
        Ok(aside.display().to_string())
    }

    fn claim_seat(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String> {
        self.seats.claim(wanted)
    }

    fn keep_seat(&mut self, note: Option<&str>) -> io::Result<()> {
        self.seats.keep(note)
    }

    fn create(&self, kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>> {
        let (folder, extension) = match kind {
            FileKind::Replay => (self.replay_folder(), EXTENSION),
            FileKind::DesyncReport => (self.data.join("desyncs"), REPORT_EXTENSION),
        };
        let time = jiff::Zoned::now().strftime("%Y-%m-%d_%H-%M-%S");
        Ok(Box::new(FileSink::create_numbered(
            &folder.join(format!("{time}_{title}.{extension}")),
        )?))
    }

    fn replays(&self) -> io::Result<Vec<String>> {
        let entries = unless_missing(fs::read_dir(self.replay_folder()))?.into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(EXTENSION)).collect();
        names.sort_by(|a, b| b.cmp(a));
        Ok(names)
    }

    fn read_replay(&self, name: &str) -> Result<Replay, kickback_replay::Error> {
        Replay::open(&self.replay_folder().join(name))
    }

    fn export_replay(&self, name: &str) {
        let (from, dialog) =
            (self.replay_folder().join(name), FileDialog::new().set_file_name(name));
        let opened = self.opener.0.clone();
        thread::spawn(move || {
            let Some(to) = dialog.save_file() else { return };
            // Read whole first: copying a file onto itself would empty it.
            if let Err(error) = fs::read(&from).and_then(|bytes| fs::write(&to, bytes)) {
                *opened.lock().expect(UNPOISONED) = Some(Err(format!("{}: {error}", to.display())));
            }
        });
    }

    fn pick_replay(&self) {
        let dialog = FileDialog::new().set_directory(self.replay_folder());
        self.opener.open_chosen(|| dialog.add_filter("Kickback replays", &[EXTENSION]).pick_file());
    }

    fn take_opened(&mut self) -> Option<Result<Replay, String>> {
        self.opener.0.lock().expect(UNPOISONED).take()
    }
}
