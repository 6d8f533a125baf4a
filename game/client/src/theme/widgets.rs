//! Pages, buttons, choices and sliders.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{
    Element, Layer, Ui, column, label,
    palette::*,
    row,
    ui::{Act, Kind},
};
use crate::sound::Cue;

/// The width of a card with one column of widgets.
const CARD_WIDTH: f32 = 456.0;
/// The height of a widget; at the smallest scale still enough for a finger.
const WIDGET_HEIGHT: f32 = 46.0;
const BUTTON_HEIGHT: f32 = 50.0;
const LABEL_WIDTH: f32 = 124.0;
const KNOB: f32 = 22.0;

/// How much a button stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// What the page is for. Enter presses it, until the focus is moved.
    Main,
    /// A main button that has been pressed, and can be pressed again to take that back.
    Chosen,
    /// Any other.
    Plain,
    /// One that fits in a line of a list.
    Small,
}

/// A button that has yet to be shown with [`Ui::press`].
pub struct Button {
    id: String,
    text: String,
    tone: Tone,
    element: Element,
}

/// A plain button.
pub fn button(text: impl Into<String>) -> Button {
    let text = text.into();
    Button { id: text.clone(), text, tone: Tone::Plain, element: row(0.0).centred() }
}

impl Button {
    /// Sets how much it stands out.
    pub fn tone(self, tone: Tone) -> Button {
        Button { tone, ..self }
    }

    /// Names a button whose text changes, or is the same as another's.
    pub fn id(self, id: impl Into<String>) -> Button {
        Button { id: id.into(), ..self }
    }

    pub(super) fn name(&self) -> String {
        self.id.clone()
    }

    /// Takes an equal share of its row.
    pub fn grow(self) -> Button {
        Button { element: self.element.grow(), ..self }
    }

    /// Sets its width.
    pub fn width(self, width: f32) -> Button {
        Button { element: self.element.width(width), ..self }
    }
}

/// The sunken box of a field or a choice.
pub(super) fn well() -> Element {
    row(0.0).plate(WELL, 12.0).height(WIDGET_HEIGHT).grow()
}

impl Ui {
    /// A page of free layout, known as `title`. `frame` is centred unless it has a margin.
    pub fn bare_page(&mut self, title: &str, frame: Element, describe: impl FnOnce(&mut Ui)) {
        self.page = Some(title.to_owned());
        let frame = frame.pad(12.0, 12.0).style(|node| {
            node.flex_shrink = 0.0;
            if node.margin == UiRect::DEFAULT {
                node.margin = UiRect::all(auto());
            }
        });
        self.layer(Layer::Page, |ui| ui.nest(frame, describe));
    }

    /// A page that is one card under a heading, as wide as `columns` of widgets if they fit.
    pub fn page(&mut self, title: &str, columns: u8, describe: impl FnOnce(&mut Ui)) {
        self.bare_page(title, column(0.0), |ui| {
            ui.card(columns, |ui| {
                ui.add(label(title, HEADING).centred());
                describe(ui);
            });
        });
    }

    /// A card as wide as `columns` of widgets if they fit.
    pub fn card(&mut self, columns: u8, describe: impl FnOnce(&mut Ui)) {
        let columns = if self.is_narrow() { 1 } else { columns };
        let width = (CARD_WIDTH * f32::from(columns)).min(self.size.x - 24.0);
        self.nest(
            column(10.0).plate(NIGHT, 24.0).raised(6.0).pad(22.0, 18.0).width(width),
            describe,
        );
    }

    /// Two columns, side by side if they fit. `describe` is called for 0 and then for 1.
    pub fn columns(&mut self, mut describe: impl FnMut(&mut Ui, usize)) {
        let (outer, inner) = match self.is_narrow() {
            true => (column(10.0), column(10.0)),
            false => {
                (row(28.0).style(|node| node.align_items = AlignItems::Start), column(10.0).grow())
            }
        };
        self.nest(outer, |ui| {
            (0..2).for_each(|side| ui.nest(inner.clone(), |ui| describe(ui, side)))
        });
    }

    /// Shows a button, and tells whether it was pressed.
    pub fn press(&mut self, Button { id, text, tone, element }: Button) -> bool {
        let (fill, ink, height, size) = match tone {
            Tone::Main => (SUN, WELL, BUTTON_HEIGHT, 24.0),
            Tone::Chosen => (MINT, WELL, BUTTON_HEIGHT, 24.0),
            Tone::Plain => (SLATE, CHALK, BUTTON_HEIGHT, BODY),
            Tone::Small => (SLATE, CHALK, 36.0, SMALL),
        };
        let lit = if self.hover.as_ref() == Some(&id) { 0.15 } else { 0.0 };
        let rise = if self.held.as_ref() == Some(&id) { 1.0 } else { 4.0 };
        let element = element.plate(fill.mix(&Color::WHITE, lit), 12.0).raised(rise);
        let mut element =
            element.height(height).pad(if tone == Tone::Small { 10.0 } else { 12.0 }, 0.0);
        if tone == Tone::Main {
            self.start_on(&id);
        }
        let pressed = self.operate(&id, Kind::Button, &mut element).contains(&Act::Press);
        self.nest(element, |ui| ui.add(label(text, size).color(ink).centred()));
        self.cues.extend(pressed.then_some(Cue::Confirm));
        pressed
    }

    /// Shows a box that can be pressed as a whole, and tells whether it was.
    pub fn pressable(
        &mut self,
        id: &str,
        mut element: Element,
        describe: impl FnOnce(&mut Ui),
    ) -> bool {
        let pressed = self.operate(id, Kind::Button, &mut element).contains(&Act::Press);
        self.nest(element, describe);
        pressed
    }

    /// Shows a page's way out, which Escape takes too. One that loses something is [`Ui::leave`].
    pub fn exit(&mut self, button: Button) -> bool {
        self.press(button) | self.take_back()
    }

    /// A row with `name` in front of whatever `describe` adds.
    pub fn labelled<R>(&mut self, name: &str, describe: impl FnOnce(&mut Ui) -> R) -> R {
        self.nest(row(8.0), |ui| {
            // Bevy gives a text with a width of its own the height of one word a line.
            ui.nest(row(0.0).width(LABEL_WIDTH), |ui| ui.add(label(name, BODY).color(HAZE)));
            describe(ui)
        })
    }

    /// A labelled [`Ui::stepper`].
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        name: &str,
        value: &mut T,
        all: &[T],
        text: impl Fn(T) -> String,
    ) {
        self.labelled(name, |ui| ui.stepper(name, value, all, text));
    }

    /// Steps `value` round through `all`. It takes what is left of its row.
    pub fn stepper<T: Copy + PartialEq>(
        &mut self,
        name: &str,
        value: &mut T,
        all: &[T],
        text: impl Fn(T) -> String,
    ) {
        let mut element = well().pad(14.0, 0.0);
        for act in self.operate(name, Kind::Choice, &mut element) {
            let step = if act == Act::Nudge(-1) { all.len() - 1 } else { 1 };
            let index = all.iter().position(|choice| choice == value);
            *value = all[index.map_or(0, |index| (index + step) % all.len())];
            self.cues.push(Cue::Move);
        }
        let arrows = if self.hover.as_deref() == Some(name) { CHALK } else { SUN };
        self.nest(element, |ui| {
            ui.add(label("◀", SMALL).color(arrows));
            ui.nest(row(0.0).grow().centred(), |ui| ui.add(label(text(*value), BODY).centred()));
            ui.add(label("▶", SMALL).color(arrows));
        });
    }

    /// A choice between off and on.
    pub fn toggle(&mut self, name: &str, value: &mut bool) {
        self.choice(name, value, &[false, true], |on| if on { "On" } else { "Off" }.into());
    }

    /// Slides `value` through `range` in multiples of `step`, with `text` beside it.
    pub fn slider(
        &mut self,
        name: &str,
        value: &mut f32,
        (range, step): (RangeInclusive<f32>, f32),
        text: impl Fn(f32) -> String,
    ) {
        self.labelled(name, |ui| {
            let before = *value;
            ui.track(name, value, (range, step), |_| {});
            ui.cues.extend((*value != before).then_some(Cue::Move));
            let figure =
                row(0.0).width(74.0).style(|node| node.justify_content = JustifyContent::End);
            ui.nest(figure, |ui| ui.add(label(text(*value), BODY)));
        });
    }

    /// A slider's track alone. What `marks` adds lies on it, under the knob.
    pub fn track(
        &mut self,
        id: &str,
        value: &mut f32,
        (range, step): (RangeInclusive<f32>, f32),
        marks: impl FnOnce(&mut Ui),
    ) {
        let (low, high) = range.into_inner();
        let mut element = row(0.0).plate(Color::NONE, 12.0).height(34.0).grow();
        for act in self.operate(id, Kind::Slider, &mut element) {
            let wanted = match act {
                Act::Slide(fraction) => low.lerp(high, fraction),
                Act::Nudge(sign) => *value + sign as f32 * step,
                _ => continue,
            };
            *value = ((wanted / step).round() * step).clamp(low, high);
        }
        let fraction = ((*value - low) / (high - low).max(step)).clamp(0.0, 1.0);
        self.nest(element, |ui| {
            ui.bar(fraction, 10.0);
            marks(ui);
            let knob = row(0.0).plate(CHALK, KNOB).width(KNOB).height(KNOB);
            ui.add(knob.pinned(UiRect { left: percent(fraction * 100.0), ..UiRect::AUTO }).style(
                |node| {
                    node.margin.left = px(-KNOB * fraction);
                },
            ));
        });
    }

    /// A bar that is filled to `fraction`.
    pub fn bar(&mut self, fraction: f32, height: f32) {
        let across = |fraction: f32, color| {
            row(0.0)
                .plate(color, height)
                .height(height)
                .style(|node| node.width = percent(fraction * 100.0))
        };
        self.nest(across(1.0, WELL), |ui| ui.add(across(fraction.clamp(0.0, 1.0), SUN)));
    }
}
