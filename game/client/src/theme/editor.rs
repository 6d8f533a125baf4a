//! Editing the focused field on a desktop, with one `EditableText` that is laid over it.
//!
//! Bevy moves the caret and draws. Its own bindings for keys and the mouse need `bevy_picking` and
//! `bevy_ui_widgets`, which the game does without, so those are here.

use bevy::{
    ecs::system::SystemParam,
    input::keyboard::{Key, KeyboardInput},
    input_focus::InputFocus,
    prelude::*,
    text::{EditableText, FontCx, LayoutCx, PreeditCursor, TextCursorStyle, TextEdit},
    ui::{
        ContentSize,
        widget::{TextNodeFlags, TextScroll},
    },
    window::WindowEvent,
};

use super::{
    FIELD_PADDING, Layer, Modifiers, Ui,
    field::Field,
    palette::*,
    ui::{Act, Selecting},
};
use crate::schedule::UpdateSystems;

/// The height of the line, in units of layout.
const LINE_HEIGHT: f32 = BODY * 1.2;

/// The field that is being edited, if any.
#[derive(Component, Default)]
struct Editing(Option<Field>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
    app.add_systems(
        Update,
        (edit, place).chain().in_set(UpdateSystems::Listen).after(super::Operate),
    );
}

fn spawn(mut commands: Commands) {
    let selection_color = SLATE.mix(&Color::WHITE, 0.1);
    let editor = commands.spawn((
        (EditableText { cursor_width: 0.1, ..default() }, Editing::default()),
        (TextFont::from_font_size(BODY), TextColor(CHALK), TextLayout::no_wrap()),
        TextCursorStyle { color: SUN, selection_color, ..default() },
        (TextScroll::default(), TextNodeFlags::default(), ContentSize::default()),
        (Node::default(), Visibility::Hidden, GlobalZIndex(Layer::Page.z_index() + 1)),
    ));
    // Bevy blinks the caret of the entity that has this focus, which nothing else here uses.
    let focus = InputFocus::from_entity(editor.id());
    commands.insert_resource(focus);
}

#[derive(SystemParam)]
struct Editor<'w, 's> {
    text: Single<'w, 's, &'static mut EditableText>,
    layout:
        Single<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform, &'static TextScroll)>,
    fonts: ResMut<'w, FontCx>,
    shaper: ResMut<'w, LayoutCx>,
    clipboard: ResMut<'w, Clipboard>,
}

impl Editor<'_, '_> {
    /// At once, so that a text and the Enter after it reach the screen on the same frame.
    fn apply(&mut self, edit: TextEdit) {
        self.text.queue_edit(edit);
        let Editor { text, fonts, shaper, clipboard, .. } = self;
        text.apply_pending_edits(fonts, &mut shaper.0, clipboard, |_| true);
    }

    /// Starts with all of `text` selected, so that typing replaces it.
    fn open(&mut self, text: &str) {
        self.text.editor.set_text(text);
        self.apply(TextEdit::TextStart(false));
        self.apply(TextEdit::SelectAll);
    }

    /// Inserts as much of `text` as there is room for, where Bevy would refuse all of it.
    fn insert(&mut self, text: &str, max_chars: usize) {
        self.apply(TextEdit::clear_ime_compose());
        let selected = self.text.editor.selected_text().map_or(0, |text| text.chars().count());
        let room = (max_chars + selected).saturating_sub(self.text.value().chars().count());
        let text: String = text.chars().filter(|c| !c.is_control()).take(room).collect();
        if !text.is_empty() {
            self.apply(TextEdit::Insert(text.into()));
        }
    }

    /// `at` is in the window's physical pixels.
    fn select(&mut self, how: Selecting, at: Vec2, shift: bool) {
        let (node, place, scroll) = *self.layout;
        let at = at - place.translation - node.content_box().min + scroll.0;
        self.apply(match how {
            Selecting::From if shift => TextEdit::ShiftClickExtension(at),
            Selecting::From => TextEdit::MoveToPoint(at),
            Selecting::To => TextEdit::ExtendSelectionToPoint(at),
            Selecting::Word => TextEdit::SelectWordAtPoint(at),
        });
    }

    fn handle(&mut self, event: &WindowEvent, held: &Modifiers, max_chars: usize) {
        match event {
            WindowEvent::Ime(Ime::Commit { value, .. }) => self.insert(value, max_chars),
            WindowEvent::Ime(Ime::Preedit { value, cursor, .. }) => {
                let cursor = cursor.map(|(anchor, focus)| PreeditCursor { anchor, focus });
                self.apply(TextEdit::ImeSetCompose { value: value.into(), cursor });
            }
            WindowEvent::Ime(Ime::Disabled { .. }) => self.apply(TextEdit::clear_ime_compose()),
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                match (binding(key, held), &key.text) {
                    // The keys are the input method's until it commits.
                    _ if self.text.is_composing() => {}
                    (Some(TextEdit::Paste), _) => {
                        if let Some(Ok(text)) = self.clipboard.fetch_text().poll_result() {
                            self.insert(text.trim(), max_chars);
                        }
                    }
                    (Some(edit), _) => self.apply(edit),
                    (None, Some(text)) if !held.command() => self.insert(text, max_chars),
                    (None, _) => {}
                }
            }
            _ => {}
        }
    }
}

/// What a key does, other than type.
fn binding(key: &KeyboardInput, held: &Modifiers) -> Option<TextEdit> {
    let (shift, command) = (held.shift(), held.command());
    let (by_word, by_line) =
        if cfg!(target_os = "macos") { (held.alt(), command) } else { (command, false) };
    // The letter if the layout has it, else the key where it would be.
    let is_shortcut = |letter: &str, code| match &key.logical_key {
        Key::Character(typed) if typed.is_ascii() => command && typed.eq_ignore_ascii_case(letter),
        _ => command && key.key_code == code,
    };
    Some(match key.logical_key {
        Key::Home => TextEdit::TextStart(shift),
        Key::End => TextEdit::TextEnd(shift),
        Key::ArrowLeft if by_line => TextEdit::TextStart(shift),
        Key::ArrowLeft if by_word => TextEdit::WordLeft(shift),
        Key::ArrowLeft => TextEdit::Left(shift),
        Key::ArrowRight if by_line => TextEdit::TextEnd(shift),
        Key::ArrowRight if by_word => TextEdit::WordRight(shift),
        Key::ArrowRight => TextEdit::Right(shift),
        Key::Backspace if by_word => TextEdit::BackspaceWord,
        Key::Backspace => TextEdit::Backspace,
        Key::Delete if by_word => TextEdit::DeleteWord,
        Key::Delete if shift => TextEdit::Cut,
        Key::Delete => TextEdit::Delete,
        Key::Insert if shift => TextEdit::Paste,
        Key::Insert if command => TextEdit::Copy,
        _ if is_shortcut("a", KeyCode::KeyA) => TextEdit::SelectAll,
        _ if is_shortcut("c", KeyCode::KeyC) => TextEdit::Copy,
        _ if is_shortcut("x", KeyCode::KeyX) => TextEdit::Cut,
        _ if is_shortcut("v", KeyCode::KeyV) => TextEdit::Paste,
        _ => return None,
    })
}

fn edit(
    mut ui: ResMut<Ui>,
    mut events: MessageReader<WindowEvent>,
    (mut editor, mut editing): (Editor, Single<&mut Editing>),
    window: Single<&Window>,
    mut held: Local<Modifiers>,
) {
    let wanted = ui.fields.iter().find(|field| ui.is_editing(&field.id)).cloned();
    if let (None, Some(field)) = (&editing.0, &wanted) {
        editor.open(&field.text);
    }
    // What was typed just before the focus moved on still belongs to the field that had it.
    let Some(field) = editing.0.take().or(wanted.clone()) else {
        return events.read().for_each(|event| held.follow(event));
    };
    let before = editor.text.value().to_string();
    for (_, act) in ui.acts.iter().filter(|act| act.0 == field.id) {
        if let &Act::Select(how, at) = act {
            editor.select(how, at * window.scale_factor(), held.shift());
        }
    }
    for event in events.read() {
        held.follow(event);
        editor.handle(event, &held, field.max_chars);
    }
    let after = editor.text.value().to_string();
    if after != before {
        ui.acts.push((field.id.clone(), Act::Write(after)));
    }
    editing.0 = wanted.filter(|wanted| wanted.id == field.id);
}

fn place(
    (ui, scale): (Res<Ui>, Res<UiScale>),
    editor: Single<(&Editing, &EditableText, &TextScroll, &mut Node, &mut Visibility)>,
    mut window: Single<&mut Window>,
) {
    let (editing, text, scroll, mut node, mut visibility) = editor.into_inner();
    let spot = ui.spot(editing.0.as_ref().map(|field| field.id.as_str()));
    visibility.set_if_neq(if spot.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if window.ime_enabled != spot.is_some() {
        window.ime_enabled = spot.is_some();
    }
    let Some(rect) = spot.map(|spot| spot.rect) else { return };
    node.set_if_neq(Node {
        position_type: PositionType::Absolute,
        left: px(rect.min.x / scale.0 + FIELD_PADDING),
        top: px(rect.center().y / scale.0 - LINE_HEIGHT / 2.0),
        width: px(rect.width() / scale.0 - 2.0 * FIELD_PADDING),
        ..default()
    });
    // An input method lists its candidates below the caret.
    let caret = (text.editor.ime_cursor_area().x0 as f32 - scroll.0.x) / window.scale_factor();
    let below_caret = vec2(rect.min.x + FIELD_PADDING * scale.0 + caret, rect.max.y);
    if window.ime_position != below_caret {
        window.ime_position = below_caret;
    }
}
