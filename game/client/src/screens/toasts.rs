//! Shows the [`Toasts`], each until its time is up or it is tapped.

use bevy::prelude::*;

use crate::{
    sound::Cue,
    theme::{Layer, Ui, column, label, palette::*, row},
    toasts::Toasts,
};

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut toasts: ResMut<Toasts>,
    time: Res<Time<Real>>,
    mut cues: MessageWriter<Cue>,
) {
    toasts.advance(time.delta_secs(), |toast| {
        cues.write(if toast.trouble { Cue::Error } else { Cue::Notice });
    });
    // On a narrow screen the corner is the scoreboard's.
    let top = px(if ui.is_narrow() { 120 } else { 72 });
    let stack = column(6.0).width(400.0).pinned(UiRect { right: px(12), top, ..UiRect::AUTO });
    ui.layer(Layer::Toasts, |ui| {
        ui.nest(stack.style(|node| node.align_items = AlignItems::End), |ui| {
            toasts.retain(|toast| {
                let (fill, ink) = if toast.trouble { (CORAL, WELL) } else { (CHALK, WELL) };
                let plate = row(0.0).plate(fill, 12.0).raised(3.0).pad(14.0, 8.0);
                let words = label(&toast.text, SMALL).color(ink);
                !ui.pressable(&format!("Dismiss {}", toast.text), plate, |ui| ui.add(words))
            });
        });
    });
}
