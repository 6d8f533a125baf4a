//! A line of text to type or paste into.
//!
//! This draws a field at rest. While it has the focus, the platform's own editor lies over it:
//! `theme::editor` on a desktop, and an input element in a browser.

use bevy::prelude::*;

use super::{
    Device, Ui, font, label,
    palette::*,
    ui::{Act, Kind},
    widgets::well,
};

/// From a field's sides to its text, in units of layout.
pub(crate) const FIELD_PADDING: f32 = 14.0;

/// What the player did to a field.
#[derive(Debug, Default)]
pub struct Edit {
    /// The text, if it has changed.
    pub text: Option<String>,
    /// Whether Enter or a gamepad's button was pressed on it.
    pub entered: bool,
}

/// A field, as an editor needs to know it.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub id: String,
    pub text: String,
    #[cfg(target_arch = "wasm32")]
    pub hint: String,
    pub max_chars: usize,
}

impl Ui {
    /// A labelled field that holds up to `max_chars` characters, and shows `hint` while empty.
    pub fn field(&mut self, name: &str, value: &str, hint: &str, max_chars: usize) -> Edit {
        let mut element = well().pad(FIELD_PADDING, 0.0).style(|node| {
            node.overflow = Overflow::clip_x();
            node.overflow_clip_margin = OverflowClipMargin::content_box();
        });
        let mut edit = Edit::default();
        for act in self.operate(name, Kind::Field, &mut element) {
            match act {
                Act::Write(text) => edit.text = Some(text),
                Act::Press => edit.entered = true,
                _ => {}
            }
        }
        let text = edit.text.as_deref().unwrap_or(value);
        let words = match text {
            "" => label(hint, SMALL).color(HAZE),
            _ if self.is_editing(name) => label("", BODY),
            _ => label(font::drawable(text), BODY).one_line(),
        };
        self.labelled(name, |ui| ui.nest(element, |ui| ui.add(words)));
        self.fields.push(Field {
            id: name.into(),
            text: text.into(),
            #[cfg(target_arch = "wasm32")]
            hint: hint.into(),
            max_chars,
        });
        edit
    }

    /// Gives the focus to a field that the player has reached through its editor.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn edit(&mut self, id: String) {
        self.focus = Some(id);
        if self.device == Device::Gamepad {
            self.device = Device::Mouse;
        }
    }

    /// Whether an editor should lie over this field. A gamepad has nothing to type with.
    pub(crate) fn is_editing(&self, id: &str) -> bool {
        self.focus() == Some(id) && self.device != Device::Gamepad
    }
}
