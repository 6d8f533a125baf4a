//! All that differs between a desktop and a browser: how the game was started, and a [`Host`].
//!
//! The features see only these types. `native` and `web` each provide them.

use std::{io, sync::mpsc, time::Duration};

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::{Mode, Name, RoomCode};
use kickback_replay::{EXTENSION, REPORT_EXTENSION, Replay};
use web_time::SystemTime;

/// What the command line or the page's address asks for.
#[derive(Resource, Clone, Default)]
pub struct Launch {
    /// The server to play on, in place of [`Host::server`].
    pub server: Option<ServerUrl>,
    /// The mode that the menu starts with.
    pub mode: Option<Mode>,
    /// A room to join, or create, at once.
    pub room: Option<RoomCode>,
    /// Whether the player came to watch, that room or a replay, and so wants no seat.
    pub watch: bool,
    /// A name for this run only.
    pub name: Option<Name>,
}

/// The two kinds of file that the game writes while it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A match.
    Replay,
    /// The exact states around a desync.
    DesyncReport,
}

impl FileKind {
    /// The end of such a file's name.
    pub fn extension(self) -> &'static str {
        match self {
            FileKind::Replay => EXTENSION,
            FileKind::DesyncReport => REPORT_EXTENSION,
        }
    }
}

/// The one result of something that a host does in the background, so that no frame waits for it.
pub type Answer<T> = mpsc::Receiver<T>;

/// Given the stored settings, if there are any, it returns what should replace them, if anything.
pub type SettingsEdit = dyn Fn(Option<&[u8]>) -> io::Result<Option<String>> + Send + Sync;

/// A file that is being written.
pub trait Sink: Send + Sync {
    /// What to call the file when telling the player about it.
    fn place(&self) -> String;

    /// Adds bytes, which should outlive a crash, without waiting. Fails once any could not be kept.
    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()>;

    /// Ends the file. Fails if any of its bytes, the last ones included, could not be kept.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// What the game needs from the system that it runs on.
pub trait Host: Send + Sync + 'static {
    /// The server to play on if the player named none. Asked again before each connection.
    fn server(&mut self) -> ServerUrl;

    /// The stored settings, if there are any.
    fn read_settings(&self) -> io::Result<Option<Vec<u8>>>;

    /// Applies `edit` to the stored settings, wholly or not at all, and answers with what is stored
    /// then. An update that is under way when the game exits is completed.
    fn update_settings(&mut self, edit: Box<SettingsEdit>) -> Answer<io::Result<Option<Vec<u8>>>>;

    /// Moves the stored settings to a place where nothing will overwrite them, and names it.
    fn set_settings_aside(&self) -> io::Result<String>;

    /// Takes over a note that `keep_seat` stored in an earlier run, and that `wanted` accepts.
    /// Never one of a window or tab that is still open.
    fn claim_seat(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String>;

    /// Stores a secret note for this window's next run, or with `None` removes it.
    fn keep_seat(&mut self, note: Option<&str>) -> io::Result<()>;

    /// Starts a new file, named `YYYY-MM-DD_HH-MM-SS_title.extension` for the local time.
    fn create(&self, kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>>;

    /// Keeps a replay that could not be stored among the [`files`](Host::files), for this run. A host
    /// whose sinks never fail has no need to.
    fn hold_replay(&self, _title: &str, _bytes: Vec<u8>) {}

    /// The names of the stored replays and desync reports, newest first.
    fn files(&self) -> Answer<io::Result<Vec<String>>>;

    /// One of those.
    fn read_file(&self, name: &str) -> Answer<Result<Replay, kickback_replay::Error>>;

    /// Hands one of those to the player: a browser downloads it, a desktop asks where to copy it.
    fn export_file(&self, name: &str);

    /// Deletes one of those for good.
    fn delete_file(&self, name: &str);

    /// What has gone wrong with those in the background, in words for the player. Each comes once.
    fn take_trouble(&self) -> Option<String>;

    /// Lets the player choose a replay file, for [`Host::take_opened`].
    fn pick_replay(&self);

    /// A replay that was picked, named at launch or dropped on the window, or why it did not open.
    fn take_opened(&mut self) -> Option<Result<Replay, String>>;

    /// Whether Bevy's `Clipboard` works. Browsers give it only to secure pages.
    fn has_clipboard(&self) -> bool {
        true
    }

    /// Asks for a line of text in a dialog of the system, which brings up a phone's keyboard.
    fn ask(&self, _question: &str, _suggestion: &str) -> Option<String> {
        None
    }
}

/// The [`Host`] that the game runs on.
#[derive(Resource, Deref, DerefMut)]
pub struct Platform(pub Box<dyn Host>);

/// The time since 1970.
pub(crate) fn unix_time() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// Random bits from the operating system or the browser.
pub(crate) fn entropy() -> u64 {
    getrandom::u64().expect("every supported system has a random source")
}
