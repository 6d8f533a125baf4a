//! The list of recorded matches and desync reports.

use bevy::prelude::*;
use kickback_protocol::clean_line;
use kickback_replay::{EXTENSION, Ending, Error, Info, Replay};

use super::wording::{TEAMS, capitalised, clock};
use crate::{
    names,
    place::Screen,
    platform::{Answer, Host, Platform},
    replay::{Contents, Entry, Library, Playback},
    scene::team_color,
    theme::{Device, Tone, Ui, button, column, dim, font, label, palette::*, row},
    toasts::Toasts,
};

/// The usual height of an entry, in units of layout: in one line, and with its buttons below.
const ENTRY_HEIGHT: (f32, f32) = (68.0, 136.0);
/// The height of all the rest of the page.
const REST_HEIGHT: f32 = 250.0;
/// Each file that is listed is read, so a page is kept short.
const MAX_ENTRIES: usize = 6;

#[derive(Default)]
pub(super) struct List {
    library: Library,
    page: usize,
    /// The replay that the player wants to watch, while it is being read.
    opening: Option<Answer<Result<Replay, Error>>>,
    /// Whether the list was left for the viewer, which comes back to the same page.
    watching: bool,
}

#[derive(Clone, Copy)]
enum Action {
    Watch,
    Save,
    Delete,
}

pub(super) fn show(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    (mut screen, mut toasts): (ResMut<Screen>, ResMut<Toasts>),
    platform: Res<Platform>,
    mut list: Local<List>,
) {
    let (host, list): (&dyn Host, _) = (&***platform, &mut *list);
    let back_from_viewer = std::mem::take(&mut list.watching);
    if screen.is_changed() && !back_from_viewer {
        *list = List { library: Library::open(host), ..default() };
    }
    let entry_height = if ui.is_narrow() { ENTRY_HEIGHT.1 } else { ENTRY_HEIGHT.0 };
    let per_page = (((ui.size.y - REST_HEIGHT) / entry_height) as usize).clamp(2, MAX_ENTRIES);
    // One page more, because the last match on this one may have a better file just after it.
    if let Err(error) = list.library.read_on(host, (list.page + 2) * per_page) {
        toasts.trouble(format!("The replays cannot be listed: {error}"));
    }
    if let Some(read) = list.opening.as_ref().and_then(|opening| opening.try_recv().ok()) {
        list.opening = None;
        list.watching = read.is_ok();
        commands.queue(Playback::open(read.map_err(|error| error.to_string()), false));
    }
    let pages: Vec<_> = (0..list.library.count().div_ceil(per_page).max(1)).collect();
    list.page = list.page.min(pages.len() - 1);

    let (entries, first) = (&list.library.entries, list.page * per_page);
    // The first entries come all at once and on a page of their own, so that the keys start on the
    // newest, and nothing moves under a finger.
    let reading = list.library.is_busy() && entries.len() < per_page;
    let shown = if reading { &[][..] } else { &entries[first.min(entries.len())..] };
    let mut chosen = None;
    let describe = |ui: &mut Ui| {
        ui.add(label("Replays", HEADING).centred());
        for (index, entry) in (first..).zip(shown).take(per_page) {
            if let Some(action) = show_entry(ui, entry) {
                chosen = Some((index, action));
            }
        }
        if shown.is_empty() {
            let text = match list.library.is_busy() {
                true => "Reading...",
                false => "Every match that you play or watch will be kept here.",
            };
            ui.add(dim(text).centred().pad(0.0, 24.0));
        }
        if ui.device != Device::Touch {
            ui.add(dim("A file can also be dropped on the window.").centred());
        }
        ui.nest(if ui.is_narrow() { column(10.0) } else { row(10.0) }, |ui| {
            let part = row(10.0).style(|node| node.flex_grow = 1.0);
            if pages.len() > 1 {
                let text = |page| format!("Page {} of {}", page + 1, pages.len());
                ui.nest(part.clone(), |ui| ui.stepper("Page", &mut list.page, &pages, text));
            }
            ui.nest(part, |ui| {
                if ui.exit(button("Back").grow()) {
                    *screen = Screen::Title;
                }
                if ui.press(button("Open a file").grow()) {
                    host.pick_replay();
                }
            });
        });
    };
    let title = if reading { "Reading replays" } else { "Replays" };
    ui.bare_page(title, column(0.0), |ui| ui.card(2, describe));

    let Some((index, action)) = chosen else { return };
    let file = &list.library.entries[index].file;
    match action {
        Action::Watch => list.opening = Some(host.read_file(file)),
        Action::Save => host.export_file(file),
        Action::Delete => list.library.delete(host, index),
    }
}

fn show_entry(ui: &mut Ui, entry: &Entry) -> Option<Action> {
    let frame = if ui.is_narrow() { column(8.0) } else { row(8.0) };
    ui.nest(frame.plate(WELL, 14.0).pad(10.0, 6.0), |ui| {
        let text = if ui.is_narrow() { row(10.0) } else { row(10.0).grow() };
        ui.nest(text, |ui| summary(ui, entry));
        ui.nest(row(8.0).style(|node| node.justify_content = JustifyContent::End), |ui| {
            let small = |text: &str, width| {
                button(text).id(format!("{text} {}", entry.file)).tone(Tone::Small).width(width)
            };
            let plays = entry.contents.as_ref().is_ok_and(|contents| contents.played.is_some());
            let pressed = [
                (plays && ui.press(small("Watch", 80.0)), Action::Watch),
                (ui.press(small("Save", 70.0)), Action::Save),
                (
                    ui.confirm(small("Delete", 80.0), "Delete this for good?", "Yes, delete"),
                    Action::Delete,
                ),
            ];
            pressed.into_iter().find_map(|(pressed, action)| pressed.then_some(action))
        })
    })
}

fn summary(ui: &mut Ui, entry: &Entry) {
    let (headline, detail, color) = match &entry.contents {
        Ok(contents) => {
            let info = &contents.info;
            if info.desync.is_none() {
                score(ui, info);
            }
            let color = if info.ending == Ending::Finished { HAZE } else { SUN };
            (headline(info), detail(entry, contents), color)
        }
        Err(why) => (entry.file.clone(), capitalised(why), CORAL),
    };
    // A file's name is anyone's text.
    let [headline, detail] = [headline, detail].map(|text| font::drawable(&clean_line(&text)));
    ui.nest(column(0.0).grow(), |ui| {
        ui.add(label(headline, BODY));
        ui.add(label(detail, SMALL).color(color));
    });
}

/// Only a result has the teams' colours.
fn score(ui: &mut Ui, info: &Info) {
    ui.nest(row(2.0).style(|node| node.flex_shrink = 0.0), |ui| {
        for (team, _) in TEAMS {
            let color = if info.ending == Ending::Finished { team_color(team) } else { SLATE };
            let goals = label(info.score[team.index()].to_string(), BODY).shadowed();
            let cell = row(0.0).plate(color, 8.0).height(36.0).pad(4.0, 0.0).centred();
            ui.nest(cell.style(|node| node.min_width = px(32)), |ui| ui.add(goals));
        }
    });
}

fn headline(info: &Info) -> String {
    if info.desync.is_some() {
        return "Desync report".into();
    }
    let players = names::of_players(info.players.iter().map(|(seat, name)| (*seat, name)));
    let players: Vec<_> = players.into_iter().flatten().collect();
    if players.is_empty() { "Bots".into() } else { players.join(", ") }
}

fn detail(entry: &Entry, Contents { info, played }: &Contents) -> String {
    let state = match info.ending {
        Ending::Finished => None,
        Ending::Void(_) => Some("No result"),
        Ending::Left | Ending::CutOff => Some("Unfinished"),
        Ending::Damaged { .. } => Some("Damaged"),
    };
    let parts = [
        state.map(Into::into),
        entry.is_practice().then(|| "Practice".into()),
        Some(date(&entry.file)),
        Some(capitalised(&info.arena)),
        played.map(clock),
        Some(info.mode.clone()),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(" · ")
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
