//! The places and plates that are shared by all that lies over a match: the HUD, the panels beside
//! it and the replay viewer.

use bevy::prelude::*;

use crate::theme::{Element, column, palette::NIGHT, row};

/// The scoreboard's width, and how far down it reaches, in units of layout.
pub(super) const SCOREBOARD: Vec2 = Vec2::new(256.0, 72.0);

/// A strip across the window, this far from its top or its bottom, that centres what is in it.
pub(super) fn across(top: Val, bottom: Val) -> Element {
    column(6.0).centred().pinned(UiRect { left: px(12), right: px(12), top, bottom })
}

/// The top right corner.
pub(super) fn corner() -> Element {
    row(0.0).pinned(UiRect { right: px(12), top: px(12), ..UiRect::AUTO })
}

/// A small card on the HUD.
pub(super) fn tray() -> Element {
    column(8.0).plate(NIGHT, 18.0).raised(4.0).pad(16.0, 10.0)
}
