//! The game on a desktop: flags, files in the user's folders, and a server of its own.

pub(crate) mod closing;
mod desktop;
mod flags;
mod preflight;
mod seats;
mod settings_file;

use std::io;

use bevy::prelude::*;
use clap::Parser;

pub use desktop::Desktop;
pub use flags::Flags;

use crate::{engine, platform::Platform};

/// Reads the command line, opens a window and plays `game` until it is closed.
pub(crate) fn run(game: impl Plugin) -> AppExit {
    let flags = Flags::parse();
    let replay = flags.replay.clone();
    let launch = flags.launch().unwrap_or_else(|error| error.exit());
    let missing = preflight::missing();
    if !missing.is_empty() {
        missing.iter().for_each(|what| eprintln!("kickback: {what}."));
        eprintln!("To play a match without a window, run kickback-bot.");
        return AppExit::error();
    }
    let Some(folders) = directories::ProjectDirs::from("", "", "kickback") else {
        eprintln!("kickback: there is no home folder to keep settings and replays in. Set HOME.");
        return AppExit::error();
    };
    let desktop = Desktop::new(folders.config_dir(), folders.data_dir());
    let opener = desktop.opener();
    if let Some(path) = replay {
        opener.open(path);
    }
    let open_dropped = move |mut drops: MessageReader<FileDragAndDrop>| {
        if let Some(FileDragAndDrop::DroppedFile { path_buf, .. }) = drops.read().last() {
            opener.open(path_buf.clone());
        }
    };
    let window = Window { title: "Kickback".into(), name: Some("kickback".into()), ..default() };
    App::new()
        .add_plugins(engine::plugins(window))
        .insert_resource(launch)
        .insert_resource(Platform(Box::new(desktop)))
        .add_plugins(game)
        .add_systems(Update, open_dropped)
        .run()
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
