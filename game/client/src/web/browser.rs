//! The [`Host`] of a browser.

use std::{io, sync::mpsc};

use kickback_netcode::ServerUrl;
use kickback_replay::{Error, MAX_FILE_BYTES, Replay};
use wasm_bindgen_futures::spawn_local;

use super::page::{self, io_error};
use crate::platform::{Answer, FileKind, Host, SettingsEdit, Sink};

/// Plays on the server that the page's address leads to.
pub(super) struct Browser(pub ServerUrl);

/// A file on the page's shelf, by its name. Writing it never fails: what the browser does not store
/// stays in memory for this visit, and [`Host::take_trouble`] says so.
struct Shelved(String);

impl Sink for Shelved {
    fn place(&self) -> String {
        format!("{}, under Replays", self.0)
    }

    fn append(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        page::append_to_file(&self.0, bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        page::close_file(&self.0);
        Ok(())
    }
}

pub(super) fn shelve(kind: FileKind, title: &str) -> io::Result<Box<dyn Sink>> {
    Ok(Box::new(Shelved(page::create_file(title, kind.extension()))))
}

/// Does `work` between frames.
fn in_background<T: 'static>(work: impl Future<Output = T> + 'static) -> Answer<T> {
    let (sender, answer) = mpsc::channel();
    // Whoever asked may have lost interest.
    spawn_local(async move { sender.send(work.await).unwrap_or_default() });
    answer
}

impl Host for Browser {
    fn server(&mut self) -> ServerUrl {
        self.0.clone()
    }

    fn read_settings(&self) -> io::Result<Option<Vec<u8>>> {
        Ok(page::read_settings().map_err(io_error)?.map(String::into_bytes))
    }

    /// Local storage has no lock, but reading and writing it take no time.
    fn update_settings(&mut self, edit: Box<SettingsEdit>) -> Answer<io::Result<Option<Vec<u8>>>> {
        let updated = self.read_settings().and_then(|stored| {
            let Some(json) = edit(stored.as_deref())? else { return Ok(stored) };
            page::write_settings(&json).map_err(io_error)?;
            Ok(Some(json.into_bytes()))
        });
        let (sender, answer) = mpsc::channel();
        sender.send(updated).ok();
        answer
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

    fn files(&self) -> Answer<io::Result<Vec<String>>> {
        in_background(async {
            let names = js_sys::Array::from(&page::list_files().await);
            Ok(names.iter().filter_map(|name| name.as_string()).collect())
        })
    }

    fn read_file(&self, name: &str) -> Answer<Result<Replay, Error>> {
        let name = name.to_owned();
        in_background(async move {
            let bytes = page::read_file(&name).await.map_err(|error| io_error(error.into()))?;
            Replay::from_bytes(&js_sys::Uint8Array::from(bytes).to_vec())
        })
    }

    fn export_file(&self, name: &str) {
        page::download_file(name);
    }

    fn delete_file(&self, name: &str) {
        page::delete_file(name);
    }

    fn take_trouble(&self) -> Option<String> {
        page::take_trouble()
    }

    fn pick_replay(&self) {
        page::pick_file();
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
