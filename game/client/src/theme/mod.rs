//! The look of the screens, and the small immediate-mode layer over `bevy_ui` that they are written in.
//!
//! On every frame each screen describes itself to [`Ui`], and learns from its widgets what the
//! player did. Only what differs from the frame before reaches Bevy, so unchanged text is never
//! laid out again and no screen has anything to clean up.

#[cfg(not(target_arch = "wasm32"))]
mod editor;
mod element;
mod field;
pub mod font;
mod misfits;
mod modifiers;
mod mount;
mod navigation;
pub mod palette;
mod pointing;
mod question;
mod spots;
mod ui;
mod widgets;

use bevy::prelude::*;

pub use element::{Element, column, dim, label, row};
pub use field::Edit;
pub(crate) use field::FIELD_PADDING;
pub use misfits::Proofreader;
pub(crate) use modifiers::Modifiers;
pub use spots::Spot;
#[cfg(target_arch = "wasm32")]
pub(crate) use ui::Act;
pub use ui::{Device, Layer, Ui};
pub use widgets::{Tone, button};

use crate::schedule::UpdateSystems;

/// The window, in logical pixels, at which one unit of layout is one pixel: the narrowest that
/// fits one column of widgets, and the lowest that fits a whole menu.
const FULL_SIZE: Vec2 = Vec2::new(480.0, 720.0);
/// Below this scale text is too small to read, so pages scroll instead.
const SMALLEST_SCALE: f32 = 0.7;
/// Each scale needs glyphs of its own, so resizing a window goes through few of them.
const SCALE_STEP: f32 = 0.05;

/// The systems that turn keys, pointers and gamepads into what was done to each control.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operate;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Ui>().add_plugins((font::plugin, mount::plugin));
    let operate = (fit_window, spots::find, pointing::point, navigation::navigate);
    app.add_systems(Update, operate.chain().in_set(Operate).in_set(UpdateSystems::Listen));
    app.add_systems(
        Update,
        begin_describing.after(UpdateSystems::Show).before(UpdateSystems::Describe),
    );
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(editor::plugin);
}

fn begin_describing(mut ui: ResMut<Ui>) {
    ui.fields.clear();
    ui.show_question();
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>, mut ui: ResMut<Ui>) {
    let fit = (window.size() / FULL_SIZE).min_element().max(SMALLEST_SCALE);
    let fit = (fit / SCALE_STEP).round() * SCALE_STEP;
    if scale.0 != fit {
        scale.0 = fit;
    }
    ui.size = window.size() / fit;
}
