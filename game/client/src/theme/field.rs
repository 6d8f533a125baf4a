//! A line of text to type or paste into. What is typed first replaces what was there.

use bevy::{clipboard::ClipboardRead, input::keyboard::Key, prelude::*, window::WindowEvent};

use super::{
    Device, Ui, font, label,
    palette::*,
    row,
    ui::{Act, Kind},
    widgets::well,
};
use crate::platform::Platform;

/// What the player did to a field.
#[derive(Debug, Default)]
pub struct Edit {
    /// The text, if it has changed.
    pub text: Option<String>,
    /// Whether Enter or a gamepad's button was pressed on it.
    pub entered: bool,
}

impl Ui {
    /// A labelled field that holds up to `max_chars` characters, and shows `hint` while empty.
    pub fn field(&mut self, name: &str, value: &str, hint: &str, max_chars: usize) -> Edit {
        let mut element = well().pad(14.0, 0.0).clipped().style(|node| {
            // A long text sticks out at its start, so that the typing can be seen.
            node.justify_content = JustifyContent::End;
            node.overflow_clip_margin = OverflowClipMargin::content_box();
        });
        let mut edit = Edit::default();
        for act in self.operate(name, Kind::Field, &mut element) {
            match act {
                Act::Type(text) => {
                    let draft = self.draft.get_or_insert_default();
                    let room = max_chars.saturating_sub(draft.chars().count());
                    draft.extend(text.chars().filter(|c| !c.is_control()).take(room));
                }
                Act::Erase => drop(self.draft.get_or_insert_default().pop()),
                _ => {
                    edit.entered = matches!(self.device, Device::Keyboard | Device::Gamepad);
                    self.draft = None;
                    continue;
                }
            }
            edit.text.clone_from(&self.draft);
        }
        let focused = self.focus() == Some(name);
        let draft = self.draft.as_deref().filter(|_| focused);
        let selected = focused && draft.is_none() && !value.is_empty();
        let text = font::drawable(draft.unwrap_or(value));
        self.labelled(name, |ui| {
            ui.nest(element, |ui| {
                let highlight = row(0.0).plate(if selected { SLATE } else { Color::NONE }, 4.0);
                ui.nest(highlight.style(|node| node.flex_shrink = 0.0), |ui| {
                    ui.add(label(&text, BODY))
                });
                let caret = if focused { SUN } else { WELL };
                ui.add(row(0.0).width(2.0).height(24.0).plate(caret, 0.0));
                let hint = label(if text.is_empty() { hint } else { "" }, SMALL).color(HAZE);
                ui.nest(row(0.0).grow(), |ui| ui.add(hint));
            });
        });
        edit
    }
}

pub(super) fn type_text(
    mut ui: ResMut<Ui>,
    mut events: MessageReader<WindowEvent>,
    mut window: Single<&mut Window>,
    keys: Res<ButtonInput<KeyCode>>,
    (platform, mut clipboard): (Res<Platform>, ResMut<Clipboard>),
    mut pasting: Local<Option<ClipboardRead>>,
) {
    use KeyCode::{AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight};
    let field = ui.spot(ui.focus()).filter(|spot| spot.kind == Kind::Field).cloned();
    if window.ime_enabled != field.is_some() {
        window.ime_enabled = field.is_some();
        window.ime_position = field.as_ref().map_or(Vec2::ZERO, |field| field.rect.center());
    }
    let Some(field) = field else { return events.clear() };
    // A key that went down and up within this frame counts too. Windows reports AltGr as Control.
    let down = |key| keys.pressed(key) || keys.just_released(key);
    let command =
        [ControlLeft, ControlRight, SuperLeft, SuperRight].into_iter().any(down) && !down(AltRight);
    let mut acts = Vec::new();
    let mut ask = ui.device == Device::Touch && ui.acts.contains(&(field.id.clone(), Act::Press));
    for event in events.read() {
        match event {
            WindowEvent::Ime(Ime::Commit { value, .. }) => acts.push(Act::Type(value.clone())),
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                // The letter if the layout has it, else the key where it would be.
                let is = |letter: &str, code| match &key.logical_key {
                    Key::Character(typed) if typed.is_ascii() => typed.eq_ignore_ascii_case(letter),
                    _ => key.key_code == code,
                };
                if key.logical_key == Key::Backspace {
                    acts.push(Act::Erase);
                } else if !command {
                    let text = key.text.iter().filter(|text| !text.contains(char::is_control));
                    acts.extend(text.map(|text| Act::Type(text.to_string())));
                } else if is("a", KeyCode::KeyA) {
                    ui.draft = None;
                } else if is("v", KeyCode::KeyV) {
                    *pasting = platform.has_clipboard().then(|| clipboard.fetch_text());
                    ask |= pasting.is_none();
                }
            }
            _ => {}
        }
    }
    if let Some(Ok(text)) = pasting.as_mut().and_then(ClipboardRead::poll_result) {
        acts.push(Act::Type(text.trim().to_owned()));
    }
    if let Some(text) = ask.then(|| platform.ask(&field.id, "")).flatten() {
        ui.draft = None;
        acts.push(Act::Type(text));
    }
    ui.acts.extend(acts.into_iter().map(|act| (field.id.clone(), act)));
}
