//! Holding the mouse inside the window while it steers.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, WindowEvent},
};

use super::{hands::Hands, held::Held};
use crate::{
    scene::Shown,
    theme::{Device, Ui},
};

/// Whether the mouse is steering.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Capture {
    #[default]
    Off,
    /// Not until the next click: a window that took the mouse as soon as it came to the front
    /// could not be moved by its title bar.
    AwaitingClick,
    On,
}

impl Capture {
    pub fn is_on(self) -> bool {
        self == Capture::On
    }
}

pub(super) fn capture(
    held: Held,
    (ui, shown): (Res<Ui>, Res<Shown>),
    mut events: MessageReader<WindowEvent>,
    mut capture: ResMut<Capture>,
    mut cursor: Single<&mut CursorOptions>,
) {
    let is_click = |event: &&WindowEvent| matches!(event, WindowEvent::MouseButtonInput(click) if click.state.is_pressed());
    let clicked = events.read().filter(is_click).count() > 0;
    let steers = shown.mine.is_some() && !shown.on_table() && ui.device != Device::Touch;
    let next = match *capture {
        _ if !steers => Capture::Off,
        _ if !held.window.focused => Capture::AwaitingClick,
        _ if !held.is(Hands::Playing) => Capture::Off,
        Capture::AwaitingClick if !clicked => Capture::AwaitingClick,
        _ => Capture::On,
    };
    // A browser may take the lock away, or refuse it, without a word. So each click asks again.
    if next.is_on() != capture.is_on() || (next.is_on() && clicked) {
        cursor.grab_mode = if next.is_on() { CursorGrabMode::Locked } else { CursorGrabMode::None };
        cursor.visible = !next.is_on();
    }
    *capture = next;
}
