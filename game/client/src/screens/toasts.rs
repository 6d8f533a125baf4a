//! Messages that pass by themselves, or at a tap.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::{
    sound::Cue,
    theme::{Layer, Ui, column, font, label, palette::*, row},
};

/// Seconds on screen for a message, and more for each of its characters.
const READING_SECONDS: (f32, f32) = (2.0, 0.05);
/// Older ones make way, so that they never hide the match.
const MAX_TOASTS: usize = 4;
/// A slow frame, such as the first, takes no more than this many seconds off their time.
const MAX_FRAME_SECONDS: f32 = 0.25;

struct Toast {
    text: String,
    trouble: bool,
    /// Seconds shown.
    age: f32,
}

/// The passing messages.
#[derive(Resource, Default)]
pub struct Toasts(VecDeque<Toast>);

impl Toasts {
    /// Shows a piece of news.
    pub fn tell(&mut self, text: impl AsRef<str>) {
        self.push(text.as_ref(), false);
    }

    /// Shows that something went wrong, for longer.
    pub fn trouble(&mut self, text: impl AsRef<str>) {
        self.push(text.as_ref(), true);
    }

    /// What is on screen.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|toast| toast.text.as_str())
    }

    fn push(&mut self, text: &str, trouble: bool) {
        let text = font::drawable(text);
        self.0.retain(|toast| toast.text != text);
        self.0.push_front(Toast { text, trouble, age: 0.0 });
        self.0.truncate(MAX_TOASTS);
    }
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut toasts: ResMut<Toasts>,
    time: Res<Time<Real>>,
    mut cues: MessageWriter<Cue>,
) {
    toasts.0.retain_mut(|toast| {
        if toast.age == 0.0 {
            cues.write(if toast.trouble { Cue::Error } else { Cue::Notice });
        }
        toast.age += time.delta_secs().clamp(f32::EPSILON, MAX_FRAME_SECONDS);
        let life = READING_SECONDS.0 + READING_SECONDS.1 * toast.text.len() as f32;
        toast.age < if toast.trouble { life * 2.0 } else { life }
    });
    // On a narrow screen the corner is the scoreboard's.
    let top = px(if ui.is_narrow() { 120 } else { 72 });
    let stack = column(6.0).width(400.0).pinned(UiRect { right: px(12), top, ..UiRect::AUTO });
    ui.layer(Layer::Toasts, |ui| {
        ui.nest(stack.style(|node| node.align_items = AlignItems::End), |ui| {
            toasts.0.retain(|toast| {
                let (fill, ink) = if toast.trouble { (CORAL, WELL) } else { (CHALK, WELL) };
                let plate = row(0.0).plate(fill, 12.0).raised(3.0).pad(14.0, 8.0);
                let words = label(&toast.text, SMALL).color(ink);
                !ui.pressable(&format!("Dismiss {}", toast.text), plate, |ui| ui.add(words))
            });
        });
    });
}
