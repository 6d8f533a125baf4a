//! The screens. Each is one system that describes itself to [`Ui`] on every frame that it is up.

mod help;
mod hud;
mod join;
mod lobby;
mod net_graph;
mod options;
mod panels;
mod pause;
mod practice;
mod replays;
mod result;
mod roster;
mod settings;
mod title;
mod toasts;
mod viewer;
mod waiting;

use bevy::prelude::*;
use kickback_netcode::Stage;
use kickback_protocol::{TICKS_PER_SECOND, Team};

pub use net_graph::NetGraph;
pub use toasts::Toasts;

use crate::{Frame, controls::Hands, session::Session};

/// Where the player is.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    /// The menu.
    #[default]
    Title,
    /// Typing a room's code.
    Join,
    /// Setting up a match against bots.
    Practice,
    /// The list of replays.
    Replays,
    /// Watching one.
    Viewer,
    /// In a [`Session`], whose stage decides the rest.
    Room,
}

/// A page in front of the [`Screen`], which goes on behind it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    /// None is open.
    #[default]
    None,
    /// What Escape opens in a match.
    Menu,
    /// The settings.
    Settings,
    /// The key bindings.
    Keys,
    /// How to play.
    Help,
    /// All of the net graph, for a window that is too small to have it beside the match.
    Network,
    /// The host's list of spectators, and of those who were removed.
    Guests,
}

/// The page that is up on this frame. Deciding it once keeps a page from being drawn together with
/// the one that it leads to.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    None,
    Screen(Screen),
    Overlay(Overlay),
    Waiting,
    Lobby,
    Result,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Screen>().init_resource::<Overlay>().init_resource::<Page>();
    app.init_resource::<Toasts>().init_resource::<result::Dismissed>();
    app.init_resource::<NetGraph>();
    app.add_systems(PostStartup, practice::restore_choices);
    let on = resource_equals::<Page>;
    let pages = (
        title::show.run_if(on(Page::Screen(Screen::Title))),
        join::show.run_if(on(Page::Screen(Screen::Join))),
        practice::show.run_if(on(Page::Screen(Screen::Practice))),
        replays::show.run_if(on(Page::Screen(Screen::Replays))),
        viewer::show.run_if(on(Page::Screen(Screen::Viewer))),
        waiting::show.run_if(on(Page::Waiting)),
        lobby::show.run_if(on(Page::Lobby)),
        result::show.run_if(on(Page::Result)),
        pause::show.run_if(on(Page::Overlay(Overlay::Menu))),
        settings::show.run_if(on(Page::Overlay(Overlay::Settings))),
        settings::show_keys.run_if(on(Page::Overlay(Overlay::Keys))),
        help::show.run_if(on(Page::Overlay(Overlay::Help))),
        net_graph::show_page.run_if(on(Page::Overlay(Overlay::Network))),
        roster::show_guests.run_if(on(Page::Overlay(Overlay::Guests))),
    );
    let graph = (net_graph::sample, net_graph::obey_keys, net_graph::show_panel).chain();
    let in_room = (panels::begin, graph, help::introduce, hud::show, options::send_name).chain();
    let in_room = in_room.run_if(resource_exists::<Session>);
    let systems = (pick_page, pages, in_room, toasts::show, panels::make_room);
    app.add_systems(Update, systems.chain().in_set(Frame::Describe));
}

fn pick_page(
    mut page: ResMut<Page>,
    mut overlay: ResMut<Overlay>,
    (screen, hands, session): (Res<Screen>, Res<Hands>, Option<Res<Session>>),
    dismissed: Res<result::Dismissed>,
) {
    // Whatever was open makes way when a match begins or ends.
    let room_is_lost = session.as_ref().is_none_or(|session| session.failure.is_some());
    if hands.is_changed() || (*overlay == Overlay::Guests && room_is_lost) {
        *overlay = Overlay::None;
    }
    *page = match (*overlay, session.filter(|_| *screen == Screen::Room)) {
        (Overlay::None, None) => Page::Screen(*screen),
        (Overlay::None, Some(session)) => match session.stage {
            Stage::Playing => Page::None,
            Stage::Over(_) if !dismissed.covers(&session) => Page::Result,
            // Practice is in its first lobby only for a moment.
            Stage::Lobby if session.plan.is_practice() => Page::Waiting,
            Stage::Lobby | Stage::Over(_) => Page::Lobby,
            _ => Page::Waiting,
        },
        (overlay, _) => Page::Overlay(overlay),
    };
}

/// `text` with a capital first.
fn capitalised(text: impl ToString) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Ticks as minutes and seconds, rounded up so that a clock shows 0:00 only when time is up.
fn clock(ticks: u32) -> String {
    let seconds = ticks.div_ceil(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

const TEAMS: [(Team, &str); 2] = [(Team::Blue, "Blue"), (Team::Orange, "Orange")];
