//! Where Bevy has laid out the controls, and what lies in front of them.

use bevy::{
    prelude::*,
    ui::{CalculatedClip, UiStack},
};

use super::{
    Layer, Ui,
    ui::{Control, Kind},
};

/// Where a control is, in the window's logical pixels.
#[derive(Clone, Debug)]
pub struct Spot {
    /// The control's label.
    pub id: String,
    /// Its place, which may be scrolled out of the window.
    pub rect: Rect,
    pub(super) kind: Kind,
    layer: Layer,
    visible: Rect,
}

impl Ui {
    /// The control that a press at this window position would reach.
    pub fn spot_at(&self, position: Vec2) -> Option<&Spot> {
        let spot = self.spots.iter().rfind(|spot| spot.visible.contains(position))?;
        (!self.has_plate_over(spot.layer, position)).then_some(spot)
    }

    /// Whether something lies in front of the middle of a control.
    pub fn is_covered(&self, spot: &Spot) -> bool {
        self.has_plate_over(spot.layer, spot.rect.center())
    }

    /// Whether a press at this window position is kept from the match. The HUD's read-outs and
    /// banners let it through.
    pub fn takes_press(&self, position: Vec2) -> bool {
        self.spot_at(position).is_some()
            || self.plates(Layer::Panels).any(|plate| plate.contains(position))
            || self.has_plate_over(Layer::Hud, position)
    }

    /// The boxes with a background on `layer`, in the window's logical pixels.
    pub fn plates(&self, layer: Layer) -> impl Iterator<Item = Rect> {
        self.plates.iter().filter(move |plate| plate.0 == layer).map(|plate| plate.1)
    }

    pub(crate) fn spot(&self, id: Option<&str>) -> Option<&Spot> {
        self.spots.iter().find(|spot| Some(spot.id.as_str()) == id)
    }

    fn has_plate_over(&self, layer: Layer, position: Vec2) -> bool {
        self.plates.iter().any(|&(front, rect)| front > layer && rect.contains(position))
    }
}

type Placed<'a> = (Entity, &'a ComputedNode, &'a UiGlobalTransform, Option<&'a CalculatedClip>);

pub(super) fn find(
    mut ui: ResMut<Ui>,
    (window, stack): (Single<&Window>, Res<UiStack>),
    nodes: Query<(Placed, &BackgroundColor, Option<&Control>)>,
    (parents, layers): (Query<&ChildOf>, Query<&Layer>),
) {
    let scale = window.scale_factor();
    let logical = |rect: Rect| Rect { min: rect.min / scale, max: rect.max / scale };
    ui.spots.clear();
    ui.plates.clear();
    for ((entity, node, transform, clip), fill, control) in nodes.iter_many(&stack.uinodes) {
        let Ok(&layer) = layers.get(parents.root_ancestor(entity)) else { continue };
        let whole = Rect::from_center_size(transform.translation, node.size());
        let visible = logical(clip.map_or(whole, |clip| clip.clip.intersect(whole)));
        if !fill.0.is_fully_transparent() {
            ui.plates.push((layer, visible));
        }
        if let Some(Control { id, kind }) = control.cloned() {
            ui.spots.push(Spot { id, kind, layer, rect: logical(whole), visible });
        }
    }
}
