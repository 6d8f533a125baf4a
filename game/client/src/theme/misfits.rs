//! Finds text that cannot be read whole. The tests of both platforms hold every screen to this.

use bevy::{ecs::system::SystemParam, prelude::*, text::TextLayoutInfo, ui::CalculatedClip};

use super::Layer;

/// Layout rounds to whole pixels, so edges that should meet can be this many apart.
const ROUNDING: f32 = 1.5;

type Placed = (&'static ComputedNode, &'static UiGlobalTransform);
type Written = (Entity, &'static Text, &'static TextLayoutInfo, Option<&'static CalculatedClip>);

/// The text on screen, as it was last laid out.
#[derive(SystemParam)]
pub struct Proofreader<'w, 's> {
    texts: Query<'w, 's, (Written, Placed, &'static TextLayout)>,
    boxes: Query<'w, 's, (Placed, &'static BackgroundColor)>,
    parents: Query<'w, 's, &'static ChildOf>,
    layers: Query<'w, 's, &'static Layer>,
    window: Single<'w, 's, &'static Window>,
}

/// A text and the rectangle around its glyphs, in physical pixels.
struct Ink<'a> {
    text: &'a str,
    entity: Entity,
    layer: Layer,
    rect: Rect,
    clip: Option<Rect>,
}

impl Proofreader<'_, '_> {
    /// Every text that a screen shows.
    pub fn texts(&self) -> Vec<&str> {
        self.inks().iter().map(|ink| ink.text).collect()
    }

    /// A line about each text that is cut off, sticks out of its plate or runs into another.
    pub fn misfits(&self) -> Vec<String> {
        let inks = self.inks();
        let mut found = Vec::new();
        for (index, ink) in inks.iter().enumerate() {
            found.extend(self.overflow(ink).map(|fault| format!("{:?} {fault}", ink.text)));
            for other in inks[..index].iter().filter(|other| other.layer == ink.layer) {
                if other.rect.intersect(ink.rect).size().min_element() > ROUNDING {
                    found.push(format!("{:?} runs into {:?}", ink.text, other.text));
                }
            }
        }
        found
    }

    fn inks(&self) -> Vec<Ink<'_>> {
        let inks =
            self.texts.iter().filter_map(|((entity, text, layout, clip), (node, place), lines)| {
                let layer = *self.layers.get(self.parents.root_ancestor(entity)).ok()?;
                let glyphs = layout.glyphs.iter().filter_map(|glyph| {
                    let centre = place.transform_point2(node.content_box().min + glyph.position);
                    let size = glyph.atlas_info.rect.size() * place.matrix2.x_axis.length();
                    Some(Rect::from_center_size(centre, size)).filter(|rect| !rect.is_empty())
                });
                let mut rect = glyphs.reduce(|all, glyph| all.union(glyph))?;
                let clip = clip.map(|clip| clip.clip);
                // Only a field keeps to one line, and the caret reaches the rest of it.
                if let (LineBreak::NoWrap, Some(clip)) = (lines.linebreak, clip) {
                    rect.max.x = rect.max.x.min(clip.max.x);
                }
                Some(Ink { text: &text.0, entity, layer, rect, clip })
            });
        inks.collect()
    }

    fn overflow(&self, ink: &Ink) -> Option<&'static str> {
        let mut rect = ink.rect.inflate(-ROUNDING);
        let leaves = |rect: Rect, room: Rect| room.union(rect) != room;
        let plates = self.boxes.iter_many(self.parents.iter_ancestors(ink.entity));
        for ((node, place), _) in plates.filter(|(_, fill)| !fill.0.is_fully_transparent()) {
            // A tilted plate has no upright rectangle to compare with.
            let upright = place.matrix2 == Mat2::IDENTITY;
            if upright && leaves(rect, Rect::from_center_size(place.translation, node.size())) {
                return Some("sticks out of its plate");
            }
        }
        // A page scrolls, so only its sides can cut.
        if ink.layer == Layer::Page {
            (rect.min.y, rect.max.y) = (0.0, 0.0);
        }
        let window = Rect::from_corners(Vec2::ZERO, self.window.physical_size().as_vec2());
        let visible = ink.clip.map_or(window, |clip| clip.intersect(window));
        leaves(rect, visible).then_some("is cut off")
    }
}
