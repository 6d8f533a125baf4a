//! Decides what the controls are for: menus, a character or a camera.

use bevy::prelude::*;
use kickback_visit::Stage;

use crate::{place::Screen, session::Session};

/// What the controls are for on this frame.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hands {
    /// Only menus.
    #[default]
    Idle,
    /// A character.
    Playing,
    /// A spectator's or a replay's camera.
    Watching,
}

pub(super) fn assign(session: Option<Res<Session>>, screen: Res<Screen>, mut hands: ResMut<Hands>) {
    let live = session.filter(|session| matches!(session.stage, Stage::Playing));
    hands.set_if_neq(match (*screen, live.map(|session| session.seat)) {
        (Screen::Room, Some(Some(_))) => Hands::Playing,
        (Screen::Room, Some(None)) | (Screen::Viewer, _) => Hands::Watching,
        _ => Hands::Idle,
    });
}
