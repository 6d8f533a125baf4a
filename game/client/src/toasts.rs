//! Messages for the player that pass by themselves. Any feature may post one, and `screens` shows
//! them.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::theme::font;

/// Seconds on screen for a message, and more for each of its characters.
const READING_SECONDS: (f32, f32) = (2.0, 0.05);
/// Older ones make way, so that they never hide the match.
const MAX_TOASTS: usize = 4;
/// A slow frame, such as the first, takes no more than this many seconds off their time.
const MAX_FRAME_SECONDS: f32 = 0.25;

/// One message.
pub(crate) struct Toast {
    pub text: String,
    /// Whether it says that something went wrong.
    pub trouble: bool,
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

    /// Counts a frame of `seconds` on screen. Calls `on_new` with each toast that it is the first
    /// frame of, and drops those whose time is up.
    pub(crate) fn advance(&mut self, seconds: f32, mut on_new: impl FnMut(&Toast)) {
        self.0.retain_mut(|toast| {
            if toast.age == 0.0 {
                on_new(toast);
            }
            toast.age += seconds.clamp(f32::EPSILON, MAX_FRAME_SECONDS);
            let life = READING_SECONDS.0 + READING_SECONDS.1 * toast.text.len() as f32;
            toast.age < if toast.trouble { life * 2.0 } else { life }
        });
    }

    /// Visits the toasts, the newest first, and drops those that `keep` turns down.
    pub(crate) fn retain(&mut self, keep: impl FnMut(&Toast) -> bool) {
        self.0.retain(keep);
    }

    fn push(&mut self, text: &str, trouble: bool) {
        let text = font::drawable(text);
        self.0.retain(|toast| toast.text != text);
        self.0.push_front(Toast { text, trouble, age: 0.0 });
        self.0.truncate(MAX_TOASTS);
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Toasts>();
}
