//! The look of the screens, and the small immediate-mode layer over `bevy_ui` that they are written in.
//!
//! On every frame each screen describes itself to [`Ui`], and learns from its widgets what the
//! player did. Only what differs from the frame before reaches Bevy, so unchanged text is never
//! laid out again and no screen has anything to clean up.

mod element;
mod field;
pub mod font;
mod mount;
mod navigation;
pub mod palette;
mod pointing;
mod ui;
mod widgets;

use bevy::prelude::*;

pub use element::{Element, column, dim, label, row};
pub use field::Edit;
pub use pointing::Spot;
pub use ui::{Device, Layer, Ui};
pub use widgets::{Tone, button};

use crate::Frame;

/// The window, in logical pixels, at which one unit of layout is one pixel: the narrowest that
/// fits one column of widgets, and the lowest that fits a whole menu.
const FULL_SIZE: Vec2 = Vec2::new(480.0, 720.0);
/// Below this scale text is too small to read, so pages scroll instead.
const SMALLEST_SCALE: f32 = 0.7;
/// Each scale needs glyphs of its own, so resizing a window goes through few of them.
const SCALE_STEP: f32 = 0.05;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Ui>().add_plugins((font::plugin, mount::plugin));
    let listen = (fit_window, pointing::find_spots, pointing::point, navigation::navigate);
    app.add_systems(Update, (listen, field::type_text).chain().in_set(Frame::Listen));
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>, mut ui: ResMut<Ui>) {
    let fit = (window.size() / FULL_SIZE).min_element().max(SMALLEST_SCALE);
    let fit = (fit / SCALE_STEP).round() * SCALE_STEP;
    if scale.0 != fit {
        scale.0 = fit;
    }
    ui.size = window.size() / fit;
}
