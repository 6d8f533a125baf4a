//! All that differs between a desktop and a browser: how the game was started, and a [`Host`].

#[cfg(not(target_arch = "wasm32"))]
pub mod native;

use std::{io, time::Duration};

use bevy::prelude::*;
use kickback_netcode::ServerUrl;
use kickback_protocol::{Mode, Name, RoomCode};
use kickback_replay::Replay;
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

/// A file that is being written. It is whole when this is dropped.
pub trait Sink: Send + Sync {
    /// What to call the file when telling the player about it.
    fn place(&self) -> String;

    /// Adds bytes, which should outlive a crash, without waiting. Fails once any could not be kept.
    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()>;
}

/// What the game needs from the system that it runs on.
pub trait Host: Send + Sync + 'static {
    /// The server to play on if the player named none. Asked again before each connection.
    fn server(&mut self) -> ServerUrl;

    /// The stored settings, if there are any.
    fn read_settings(&self) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the stored settings, wholly or not at all.
    fn write_settings(&self, json: &str) -> io::Result<()>;

    /// Moves the stored settings to a place where nothing will overwrite them, and names it.
    fn set_settings_aside(&self) -> io::Result<String>;

    /// Takes over a note that `keep_seat` stored in an earlier run, and that `wanted` accepts.
    /// Never one of a window or tab that is still open.
    fn claim_seat(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String>;

    /// Stores a secret note for this window's next run, or with `None` removes it.
    fn keep_seat(&mut self, note: Option<&str>) -> io::Result<()>;

    /// Starts a new file, named `YYYY-MM-DD_HH-MM-SS_title.extension` for the local time.
    fn create(&self, kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>>;

    /// The names of the stored replays, newest first.
    fn replays(&self) -> io::Result<Vec<String>>;

    /// One of those.
    fn read_replay(&self, name: &str) -> Result<Replay, kickback_replay::Error>;

    /// Hands one of those to the player: a browser downloads it, a desktop asks where to copy it.
    fn export_replay(&self, name: &str);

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
