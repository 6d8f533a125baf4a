//! The list of recorded matches.

use std::collections::HashMap;

use bevy::prelude::*;
use kickback_replay::{EXTENSION, Info};

use super::{Screen, TEAMS, Toasts, capitalised, clock};
use crate::{
    names,
    platform::Platform,
    replay::Playback,
    scene::team_color,
    theme::{Device, Tone, Ui, button, column, dim, font, label, palette::*, row},
};

/// The height of a line of the list, and of all the rest of the page, in units of layout.
const LINE_HEIGHT: f32 = 66.0;
const REST_HEIGHT: f32 = 250.0;
/// Each file that is listed is read, so a page is kept short.
const MAX_LINES: usize = 6;

#[derive(Default)]
pub(super) struct Shelf {
    files: Vec<String>,
    /// What is in those that have been on a page, or why they do not open.
    contents: HashMap<String, Result<Info, String>>,
    page: usize,
}

pub(super) fn show(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    (mut screen, mut toasts): (ResMut<Screen>, ResMut<Toasts>),
    platform: Res<Platform>,
    mut shelf: Local<Shelf>,
) {
    let read = |file: &str| platform.read_replay(file).map_err(|error| error.to_string());
    if screen.is_changed() {
        let files = platform
            .replays()
            .inspect_err(|error| toasts.trouble(format!("The replays cannot be listed: {error}")));
        *shelf = Shelf { files: files.unwrap_or_default(), page: shelf.page, ..default() };
    }
    let Shelf { files, contents, page } = &mut *shelf;
    let lines = (((ui.size.y - REST_HEIGHT) / LINE_HEIGHT) as usize).clamp(2, MAX_LINES);
    let pages: Vec<_> = (0..files.len().div_ceil(lines).max(1)).collect();
    *page = (*page).min(pages.len() - 1);
    ui.page("Replays", 2, |ui| {
        if files.is_empty() {
            ui.add(
                dim("Every match that you play or watch will be kept here.")
                    .centred()
                    .pad(0.0, 24.0),
            );
        }
        for file in files.iter().skip(*page * lines).take(lines) {
            let info = contents
                .entry(file.clone())
                .or_insert_with(|| read(file).map(|replay| replay.info().clone()));
            ui.nest(row(8.0).plate(WELL, 14.0).height(LINE_HEIGHT - 10.0).pad(10.0, 0.0), |ui| {
                summary(ui, file, info.as_ref());
                if ui.press(button("▶").id(format!("Watch {file}")).tone(Tone::Small).width(48.0))
                {
                    commands.queue(Playback::open(read(file), false));
                }
                if ui.press(button("Save").id(format!("Save {file}")).tone(Tone::Small)) {
                    platform.export_replay(file);
                }
            });
        }
        if ui.device != Device::Touch {
            ui.add(dim("A file can also be dropped on the window.").centred());
        }
        ui.nest(row(10.0), |ui| {
            if ui.exit(button("Back").grow()) {
                *screen = Screen::Title;
            }
            if ui.press(button("Open a file").grow()) {
                platform.pick_replay();
            }
            if pages.len() > 1 {
                ui.stepper("Page", page, &pages, |page| format!("{}/{}", page + 1, pages.len()));
            }
        });
    });
}

fn summary(ui: &mut Ui, file: &str, info: Result<&Info, &String>) {
    let (headline, detail) = match info {
        Ok(info) => {
            ui.nest(row(2.0), |ui| {
                for (team, _) in TEAMS {
                    let cell =
                        row(0.0).plate(team_color(team), 8.0).width(32.0).height(36.0).centred();
                    ui.nest(cell, |ui| {
                        ui.add(label(info.score[team.index()].to_string(), BODY).shadowed())
                    });
                }
            });
            let players = names::of_players(info.players.iter().map(|(seat, name)| (*seat, name)));
            let players = players.into_iter().flatten().collect::<Vec<_>>().join(", ");
            let (arena, length) = (capitalised(&info.arena), clock(info.ticks.0));
            match ui.is_narrow() {
                true => (format!("{arena} · {length}"), date(file)),
                false => (players, format!("{} · {arena} · {length} · {}", date(file), info.mode)),
            }
        }
        Err(why) => (file.to_owned(), why.clone()),
    };
    ui.nest(column(0.0).grow().clipped(), |ui| {
        ui.add(label(font::drawable(&headline), BODY));
        ui.add(label(font::drawable(&detail), SMALL).color(if info.is_ok() {
            HAZE
        } else {
            CORAL
        }));
    });
}

/// The local date and time in a file's name, or all of a name that the player has changed.
fn date(file: &str) -> String {
    match file.split(['_', '-']).collect::<Vec<_>>()[..] {
        [year, month, day, hour, minute, _, _, ..] if year.parse::<u16>().is_ok() => {
            format!("{year}-{month}-{day} {hour}:{minute}")
        }
        _ => file.trim_end_matches(EXTENSION).trim_end_matches('.').to_owned(),
    }
}
