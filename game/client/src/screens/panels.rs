//! The column of panels beside a match, and the part of the window that it leaves to the camera.
//!
//! Panels stack, so none covers another. In a small window they keep above the left thumb and
//! beside or below the score, and a camera that shows the whole arena moves out of their way.

use bevy::prelude::*;

use super::layout;
use crate::{
    controls::Hands,
    scene::Rig,
    theme::{Device, Element, Layer, Tone, Ui, button, row},
};

/// From this size on, in units of layout, a wide panel fits beside a menu and above the figures.
const ROOMY: Vec2 = Vec2::new(1240.0, 680.0);
const WIDE_PANEL: f32 = 380.0;
const SLIM_PANEL: f32 = 260.0;
const MARGIN: f32 = 12.0;

/// Whether there is room for wide and tall panels. Thumbs need the lower half of a touch screen.
pub(super) fn is_roomy(ui: &Ui) -> bool {
    ui.size.cmpge(ROOMY).all() && ui.device != Device::Touch
}

fn width(ui: &Ui) -> f32 {
    if is_roomy(ui) { WIDE_PANEL } else { SLIM_PANEL }
}

/// Adds `element` to the column.
pub(super) fn stack(ui: &mut Ui, element: Element, describe: impl FnOnce(&mut Ui)) {
    let element = element.style(|node| {
        node.margin = UiRect { left: px(MARGIN), bottom: px(6), ..default() };
        (node.max_width, node.align_self) = (px(width(ui)), AlignSelf::Start);
        node.flex_shrink = 0.0;
    });
    ui.layer(Layer::Panels, |ui| ui.nest(element, describe));
}

/// Adds a panel with a button named `close` after its heading, and tells whether that was pressed.
pub(super) fn closable(
    ui: &mut Ui,
    close: &str,
    heading: impl FnOnce(&mut Ui),
    body: impl FnOnce(&mut Ui),
) -> bool {
    let tray = layout::tray().width(width(ui)).pad(12.0, 8.0).style(|node| node.row_gap = px(2));
    let mut closed = false;
    stack(ui, tray, |ui| {
        ui.nest(row(8.0), |ui| {
            heading(ui);
            closed = ui.press(button("×").id(close).tone(Tone::Small).width(40.0));
        });
        body(ui);
    });
    closed
}

/// Starts the column in the corner, or below the scoreboard where that is in the way.
pub(super) fn begin(mut ui: ResMut<Ui>) {
    let beside = MARGIN + width(&ui) < (ui.size.x - layout::SCOREBOARD.x) / 2.0;
    let top = if beside { MARGIN } else { layout::SCOREBOARD.y + MARGIN };
    ui.layer(Layer::Panels, |ui| ui.add(row(0.0).height(top)));
}

/// Offers the camera the room beside the panels and that below them.
pub(super) fn make_room(
    (ui, scale, hands): (Res<Ui>, Res<UiScale>, Res<Hands>),
    mut rig: ResMut<Rig>,
) {
    let reach = ui.plates(Layer::Panels).fold(Vec2::ZERO, |reach, plate| reach.max(plate.max));
    let reach = reach / scale.0 + MARGIN;
    let score = if *hands == Hands::Idle { 0.0 } else { layout::SCOREBOARD.y };
    let (beside, below) = (vec2(reach.x, score), vec2(0.0, reach.y.max(score)));
    rig.covered = [beside, below].map(|corner| corner / ui.size.max(Vec2::ONE));
}
