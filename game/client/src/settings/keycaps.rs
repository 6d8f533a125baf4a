//! What is printed on each key, and which keys cannot be given to an action.

use std::collections::HashMap;

use bevy::{input::keyboard::Key, prelude::*, window::WindowEvent};

use crate::theme::{Modifiers, font};

/// What is printed on the keys. A window learns that only as they are pressed, and until then
/// takes the keyboard for an American one.
#[derive(Resource, Default)]
pub(crate) struct KeyCaps(HashMap<KeyCode, String>);

impl KeyCaps {
    pub fn of(&self, key: KeyCode) -> String {
        self.0.get(&key).cloned().unwrap_or_else(|| american_cap(key))
    }

    /// Why `key` cannot be bound, if it cannot.
    pub fn refusal(&self, key: KeyCode) -> Option<String> {
        use KeyCode::*;
        let cap = self.of(key);
        let in_browser = cfg!(target_arch = "wasm32");
        let is_function_key = format!("{key:?}").strip_prefix('F').is_some_and(is_number);
        Some(match key {
            Unidentified(_) => "The game cannot tell that key from others.".into(),
            F3 | F4 => format!("{cap} belongs to the net graph."),
            SuperLeft | SuperRight | PrintScreen => format!("{cap} belongs to the system."),
            ControlLeft | ControlRight if in_browser => {
                "Ctrl belongs to the browser: with W, it would close this tab.".into()
            }
            AltLeft | AltRight if in_browser => "Alt belongs to the browser's menus.".into(),
            _ if is_function_key && in_browser => format!("{cap} belongs to the browser."),
            _ => return None,
        })
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<u8>().is_ok()
}

fn american_cap(key: KeyCode) -> String {
    use KeyCode::*;
    let cap = match key {
        Backquote => "`",
        Minus => "-",
        Equal => "=",
        BracketLeft => "[",
        BracketRight => "]",
        Backslash => "\\",
        IntlBackslash => "<",
        Semicolon => ";",
        Quote => "'",
        Comma => ",",
        Period => ".",
        Slash => "/",
        ArrowUp => "Up arrow",
        ArrowDown => "Down arrow",
        ArrowLeft => "Left arrow",
        ArrowRight => "Right arrow",
        ShiftLeft => "Left Shift",
        ShiftRight => "Right Shift",
        ControlLeft => "Left Ctrl",
        ControlRight => "Right Ctrl",
        AltLeft => "Left Alt",
        AltRight => "Right Alt",
        SuperLeft | SuperRight => "The logo key",
        ContextMenu => "Menu",
        NumpadAdd => "Num +",
        NumpadSubtract => "Num -",
        NumpadMultiply => "Num *",
        NumpadDivide => "Num /",
        NumpadDecimal => "Num .",
        _ => return spelt_out(&format!("{key:?}")),
    };
    cap.into()
}

/// `KeyW` as "W", `Numpad7` as "Num 7" and `PageUp` as "Page Up".
fn spelt_out(name: &str) -> String {
    if let Some(rest) = name.strip_prefix("Key").or(name.strip_prefix("Digit")) {
        return rest.into();
    }
    if let Some(rest) = name.strip_prefix("Numpad") {
        return format!("Num {rest}");
    }
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}

pub(super) fn learn(
    mut caps: ResMut<KeyCaps>,
    mut events: MessageReader<WindowEvent>,
    mut held: Local<Modifiers>,
) {
    for event in events.read() {
        held.follow(event);
        let WindowEvent::KeyboardInput(key) = event else { continue };
        let cap = match &key.logical_key {
            // Its capital is "SS".
            Key::Character(typed) if typed == "ß" => typed.to_string(),
            Key::Character(typed) => typed.to_uppercase(),
            Key::Dead(Some(accent)) => accent.to_string(),
            _ => continue,
        };
        let plain = key.state.is_pressed() && !(held.shift() || held.alt() || held.command());
        let on_numpad = american_cap(key.key_code).starts_with("Num ");
        if plain && !on_numpad && !cap.trim().is_empty() && font::drawable(&cap) == cap {
            caps.0.insert(key.key_code, cap);
        }
    }
}
