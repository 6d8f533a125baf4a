//! The screens. Each is one system that describes itself to [`Ui`] on every frame that it is up.

mod help;
mod hud;
mod join;
mod layout;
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
mod wording;

use bevy::prelude::*;
use kickback_visit::Stage;

pub use net_graph::NetGraph;

use crate::{
    controls::Hands,
    place::{Overlay, Screen},
    schedule::UpdateSystems,
    session::Session,
};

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
    app.init_resource::<Page>().init_resource::<result::Dismissed>().init_resource::<NetGraph>();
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
    app.add_systems(Update, systems.chain().in_set(UpdateSystems::Describe));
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
