//! One box or one piece of text, as a screen describes it.

use bevy::prelude::*;

use super::{palette::*, ui::Control};

/// A box or a text, with its style.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub(super) node: Node,
    pub(super) fill: BackgroundColor,
    pub(super) edge: BorderColor,
    pub(super) transform: UiTransform,
    pub(super) ringed: bool,
    pub(super) words: Option<Words>,
    pub(super) control: Option<Control>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Words {
    pub text: String,
    pub size: f32,
    pub color: Color,
    pub justify: Justify,
    pub linebreak: LineBreak,
    pub shadowed: bool,
}

/// Lines break between words, unless a text has a longer word than this, such as a link.
const LONGEST_WHOLE_WORD: usize = 12;

/// No element is wider than its parent, which is what makes the text inside it wrap.
fn bounded() -> Node {
    Node { max_width: percent(100), ..default() }
}

/// A box whose children go downward, stretched to its width.
pub fn column(gap: f32) -> Element {
    let node = Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..bounded() };
    Element { node, ..default() }
}

/// A box whose children go to the right, centred in its height.
pub fn row(gap: f32) -> Element {
    let node = Node { align_items: AlignItems::Center, column_gap: px(gap), ..bounded() };
    Element { node, ..default() }
}

/// Text, which takes more lines where one is too short.
pub fn label(text: impl Into<String>, size: f32) -> Element {
    let text = text.into();
    let long = text.split_whitespace().any(|word| word.chars().count() > LONGEST_WHOLE_WORD);
    let linebreak = if long { LineBreak::WordOrCharacter } else { LineBreak::WordBoundary };
    let words =
        Words { text, size, color: CHALK, justify: Justify::Left, linebreak, shadowed: false };
    Element { node: bounded(), words: Some(words), ..default() }
}

/// Small, quiet text.
pub fn dim(text: impl Into<String>) -> Element {
    label(text, SMALL).color(HAZE)
}

impl Element {
    /// Changes anything about the layout.
    pub fn style(mut self, change: impl FnOnce(&mut Node)) -> Element {
        change(&mut self.node);
        self
    }

    /// A background with round corners.
    pub fn plate(mut self, color: Color, radius: f32) -> Element {
        self.fill = BackgroundColor(color);
        self.style(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    /// A darker edge along the bottom, which makes a plate look like a key.
    pub fn raised(mut self, height: f32) -> Element {
        self.edge = BorderColor::all(self.fill.0.mix(&Color::BLACK, 0.35));
        self.style(|node| node.border = UiRect::bottom(px(height)))
    }

    /// Space inside, to the sides and above and below.
    pub fn pad(self, x: f32, y: f32) -> Element {
        self.style(|node| node.padding = UiRect::axes(px(x), px(y)))
    }

    /// A width that gives way only to a narrower parent.
    pub fn width(self, width: f32) -> Element {
        self.style(|node| (node.width, node.flex_shrink) = (px(width), 0.0))
    }

    /// A height that gives way only to what is inside.
    pub fn height(self, height: f32) -> Element {
        self.style(|node| node.min_height = px(height))
    }

    /// Takes an equal share of what is left of a row, whatever is inside.
    pub fn grow(self) -> Element {
        self.style(|node| (node.flex_grow, node.flex_basis, node.min_width) = (1.0, px(0), px(0)))
    }

    /// Centres a box's children, or a text's lines.
    pub fn centred(self) -> Element {
        self.wording(|words| words.justify = Justify::Center).style(|node| {
            (node.align_items, node.justify_content) = (AlignItems::Center, JustifyContent::Center);
        })
    }

    /// Takes it out of the flow, to these distances from its parent's sides.
    pub fn pinned(self, sides: UiRect) -> Element {
        self.style(|node| {
            node.position_type = PositionType::Absolute;
            (node.left, node.right) = (sides.left, sides.right);
            (node.top, node.bottom) = (sides.top, sides.bottom);
        })
    }

    /// Turns and scales it after layout, which costs no layout.
    pub fn posed(mut self, degrees: f32, scale: f32) -> Element {
        self.transform.rotation = Rot2::degrees(degrees);
        self.transform.scale = Vec2::splat(scale);
        self
    }

    /// The text's colour.
    pub fn color(self, color: Color) -> Element {
        self.wording(|words| words.color = color)
    }

    /// Keeps the text on one line, for a field that scrolls sideways.
    pub(super) fn one_line(self) -> Element {
        self.wording(|words| words.linebreak = LineBreak::NoWrap)
    }

    /// A shadow, for text that stands on the scene.
    pub fn shadowed(self) -> Element {
        self.wording(|words| words.shadowed = true)
    }

    fn wording(mut self, change: impl FnOnce(&mut Words)) -> Element {
        self.words.as_mut().map(change);
        self
    }
}
