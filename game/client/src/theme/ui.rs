//! What the screens write to on each frame, and what they read the player's doings from.

use bevy::prelude::*;

use super::{Element, Spot, field::Field, question::Question};
use crate::sound::Cue;

/// From this width on, in units of layout, two columns of widgets fit side by side.
const TWO_COLUMNS: f32 = 880.0;

/// The planes that screens draw on, from back to front.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// The stick and the buttons of a touch screen.
    Touch,
    /// Beside the match, one below the other: the net graph, help and notices.
    Panels,
    /// Over the match. Its controls are for pointers only, as the keys are busy playing.
    Hud,
    /// A menu, which scrolls if it must.
    Page,
    /// Passing messages. Their controls are for pointers only.
    Toasts,
    /// A question that must be answered before anything else.
    Dialog,
}

impl Layer {
    pub(super) const ALL: [Layer; 6] =
        [Layer::Touch, Layer::Panels, Layer::Hud, Layer::Page, Layer::Toasts, Layer::Dialog];

    /// Leaves room between two layers for the text editor.
    pub(super) fn z_index(self) -> i32 {
        self as i32 * 2
    }
}

/// What the player last touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Device {
    #[default]
    Mouse,
    Keyboard,
    Gamepad,
    Touch,
}

/// How a control answers to pointers and to left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Button,
    Choice,
    Slider,
    Field,
}

/// Marks an element that can be operated.
#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct Control {
    /// Unique among those on screen; usually its label.
    pub id: String,
    pub kind: Kind,
}

/// Something done to a control.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Act {
    Press,
    /// A yes to the question that a button asked.
    Confirm,
    /// A step to the left (-1) or right (1).
    Nudge(i32),
    /// A drag to this fraction of its width.
    Slide(f32),
    /// A pointer's work on a field's text, at this window position.
    Select(Selecting, Vec2),
    /// All of a field's new text.
    Write(String),
}

/// What a pointer does to the selection in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selecting {
    From,
    To,
    Word,
}

#[derive(Default)]
pub(super) struct Tree {
    pub element: Element,
    pub children: Vec<Tree>,
}

/// This frame's screen, as far as it has been described, and this frame's input to it.
#[derive(Resource, Default)]
pub struct Ui {
    /// The window, in units of layout.
    pub size: Vec2,
    /// What the player last touched.
    pub device: Device,
    /// Set by a screen, on each frame, to keep the next frame's keys for itself.
    pub wants_keys: bool,
    pub(super) layers: [Vec<Tree>; Layer::ALL.len()],
    /// The children so far of the element being described.
    siblings: Vec<Tree>,
    /// The title of this frame's page, if it has one.
    pub(super) page: Option<String>,
    pub(super) shown_page: Option<String>,
    /// The controls that keys can reach, in order, and the one to start on.
    pub(super) order: Vec<String>,
    pub(super) first: Option<String>,
    layer: Option<Layer>,
    pub(super) spots: Vec<Spot>,
    /// The visible part of each box with a background.
    pub(super) plates: Vec<(Layer, Rect)>,
    pub(super) focus: Option<String>,
    pub(super) hover: Option<String>,
    pub(super) held: Option<String>,
    /// The fields on screen.
    pub(crate) fields: Vec<Field>,
    pub(super) question: Option<Question>,
    pub(crate) acts: Vec<(String, Act)>,
    pub(super) back: bool,
    pub(super) clicked_outside: bool,
    pub(super) cues: Vec<Cue>,
}

impl Ui {
    /// Describes part of a layer.
    pub fn layer(&mut self, layer: Layer, describe: impl FnOnce(&mut Ui)) {
        self.layer = Some(layer);
        describe(self);
        self.layers[layer as usize].append(&mut self.siblings);
    }

    /// Adds an element without children.
    pub fn add(&mut self, element: Element) {
        self.siblings.push(Tree { element, children: Vec::new() });
    }

    /// Adds an element, with the children that `describe` adds.
    pub fn nest<R>(&mut self, element: Element, describe: impl FnOnce(&mut Ui) -> R) -> R {
        let outer = std::mem::take(&mut self.siblings);
        let result = describe(self);
        let children = std::mem::replace(&mut self.siblings, outer);
        self.siblings.push(Tree { element, children });
        result
    }

    /// Whether there is room for only one column of widgets.
    pub fn is_narrow(&self) -> bool {
        self.size.x < TWO_COLUMNS
    }

    /// Whether Escape or its like was pressed. Only the first to ask is told.
    pub fn take_back(&mut self) -> bool {
        let back = std::mem::take(&mut self.back);
        self.cues.extend(back.then_some(Cue::Back));
        back
    }

    /// Whether the player clicked on the scene, beside every card and control.
    pub fn clicked_outside(&self) -> bool {
        self.clicked_outside
    }

    /// Whether a pointer is down on a control.
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// The title of the page on screen.
    pub fn page_title(&self) -> Option<&str> {
        self.shown_page.as_deref()
    }

    /// The controls on screen.
    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// The control that Enter would press.
    pub fn focus(&self) -> Option<&str> {
        self.focus.as_deref()
    }

    /// Makes `id` the control that this page starts on, unless it has one.
    pub fn start_on(&mut self, id: &str) {
        self.first.get_or_insert_with(|| id.to_owned());
    }

    /// Makes `element` a control, and takes what was done to it.
    pub(super) fn operate(&mut self, id: &str, kind: Kind, element: &mut Element) -> Vec<Act> {
        let reachable = match self.layer {
            Some(Layer::Dialog) => true,
            Some(Layer::Panels | Layer::Page) => self.layers[Layer::Dialog as usize].is_empty(),
            _ => false,
        };
        if reachable {
            self.order.push(id.to_owned());
        }
        let by_keys = matches!(self.device, Device::Keyboard | Device::Gamepad);
        element.ringed = self.focus() == Some(id) && (by_keys || kind == Kind::Field);
        element.control = Some(Control { id: id.to_owned(), kind });
        self.acts.extract_if(.., |act| act.0 == id).map(|act| act.1).collect()
    }
}
