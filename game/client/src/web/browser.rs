//! The [`Host`] of a browser.

use std::io;

use kickback_netcode::ServerUrl;
use kickback_replay::{EXTENSION, Error, MAX_FILE_BYTES, REPORT_EXTENSION, Replay};

use super::page::{self, io_error};
use crate::platform::{FileKind, Host, Sink};

/// Plays on the server that the page's address leads to.
pub(super) struct Browser(pub ServerUrl);

/// A file on the page's shelf, by its name.
struct Shelved(String);

impl Sink for Shelved {
    fn place(&self) -> String {
        format!("{}, under Replays", self.0)
    }

    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        page::append_to_file(&self.0, bytes).map_err(io_error)
    }
}

pub(super) fn shelve(kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>> {
    let extension = match kind {
        FileKind::Replay => EXTENSION,
        FileKind::DesyncReport => REPORT_EXTENSION,
    };
    Ok(Box::new(Shelved(page::create_file(title, extension))))
}

impl Host for Browser {
    fn server(&mut self) -> ServerUrl {
        self.0.clone()
    }

    fn read_settings(&self) -> io::Result<Option<Vec<u8>>> {
        Ok(page::read_settings().map_err(io_error)?.map(String::into_bytes))
    }

    fn write_settings(&self, json: &str) -> io::Result<()> {
        page::write_settings(json).map_err(io_error)
    }

    fn set_settings_aside(&self) -> io::Result<String> {
        page::set_settings_aside().map_err(io_error)
    }

    fn claim_seat(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<String> {
        page::read_seat(&self.0.to_string()).ok()?.filter(|note| wanted(note))
    }

    fn keep_seat(&mut self, note: Option<&str>) -> io::Result<()> {
        page::keep_seat(&self.0.to_string(), note).map_err(io_error)
    }

    fn create(&self, kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>> {
        shelve(kind, title)
    }

    /// Desync reports are listed too, as there is no other way to get at them.
    fn replays(&self) -> io::Result<Vec<String>> {
        Ok(page::list_files())
    }

    fn read_replay(&self, name: &str) -> Result<Replay, Error> {
        Replay::from_bytes(&page::read_file(name))
    }

    fn export_replay(&self, name: &str) {
        page::download_file(name);
    }

    fn pick_replay(&self) {
        page::pick_file(EXTENSION);
    }

    fn take_opened(&mut self) -> Option<Result<Replay, String>> {
        // One byte over is enough for the reader to refuse it.
        let file = page::take_opened(MAX_FILE_BYTES + 1)?;
        let bytes = file.bytes().map_err(|error| Error::from(io_error(error)));
        let replay = bytes.and_then(|bytes| Replay::from_bytes(&bytes));
        Some(replay.map_err(|error| format!("{}: {error}", file.name())))
    }

    fn has_clipboard(&self) -> bool {
        page::has_clipboard()
    }

    fn ask(&self, question: &str, suggestion: &str) -> Option<String> {
        page::ask(question, suggestion)
    }
}
