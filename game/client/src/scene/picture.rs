//! One frame's drawing as plain lists. The art fills it, and the renderer knows nothing else.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*, render::extract_resource::ExtractResource};
use bytemuck::{Pod, Zeroable};

use super::{Quality, model::Model};

/// How a model is drawn. Layers are drawn in this order, which is roughly near to far, so that
/// few pixels are painted twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Opaque, and casts a shadow.
    Solid,
    /// Seen only where something solid is in front of it.
    Ghost,
    /// Like `Solid`, but hides no ghost: the layer of the things that have one.
    Actor,
    /// Opaque, and casts no shadow.
    Backdrop,
    /// See-through, unlit and two-sided.
    Soft,
}

/// One placed copy of a model.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    rows: [[f32; 4]; 3],
    tint: [f32; 4],
}

impl Instance {
    /// `tint` colours the model's tinted parts, and its alpha fades a soft model.
    pub fn new(place: Affine3A, tint: LinearRgba) -> Instance {
        let [x, y, z, _] = Mat4::from(place).transpose().to_cols_array_2d();
        Instance { rows: [x, y, z], tint: tint.to_f32_array() }
    }
}

/// Every copy of one model in one layer: one draw call.
#[derive(Clone)]
pub struct Batch {
    pub layer: Layer,
    pub model: Arc<Model>,
    pub instances: Vec<Instance>,
}

/// The sun and the air.
#[derive(Clone, Copy, Default)]
pub struct Light {
    pub to_sun: Vec3,
    pub sun: LinearRgba,
    /// What lights the shade.
    pub ambient: LinearRgba,
    /// What far things fade into.
    pub haze: LinearRgba,
    /// The box that has shadows in it, as the shadow map sees it.
    pub shadow_from_world: Mat4,
    /// The width of that box, in metres.
    pub shadow_width: f32,
}

/// Everything that the renderer draws on this frame.
#[derive(Resource, ExtractResource, Clone, Default)]
pub struct DrawList {
    /// With none, the window is only cleared for the UI.
    pub quality: Option<Quality>,
    pub clip_from_world: Mat4,
    pub eye: Vec3,
    pub light: Light,
    pub batches: Vec<Batch>,
    /// Soft triangles that last one frame: marks on the ground, trails and particles.
    pub sketch: Model,
}

impl DrawList {
    /// Empties the lists for the next frame.
    pub fn clear(&mut self) {
        self.batches.clear();
        self.sketch.vertices.clear();
        self.sketch.indices.clear();
    }

    /// Whether this is the lowest quality, which gets fewer triangles and blobs for shadows.
    pub fn is_plain(&self) -> bool {
        self.quality == Some(Quality::Low)
    }

    /// Whether any of a sphere may be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_world.row(row));
        let inside = |side: Vec4| side.dot(centre.extend(1.0)) > -radius * side.xyz().length();
        [w + x, w - x, w + y, w - y].into_iter().all(inside)
    }

    /// Adds a copy of `model` in its own colours.
    pub fn put(&mut self, layer: Layer, model: &Arc<Model>, place: Affine3A) {
        self.put_tinted(layer, model, place, LinearRgba::WHITE);
    }

    /// Adds a copy of `model`, with `tint` on its tinted parts.
    pub fn put_tinted(
        &mut self,
        layer: Layer,
        model: &Arc<Model>,
        place: Affine3A,
        tint: LinearRgba,
    ) {
        let instance = Instance::new(place, tint);
        let same = |batch: &&mut Batch| batch.layer == layer && Arc::ptr_eq(&batch.model, model);
        match self.batches.iter_mut().rev().find(same) {
            Some(batch) => batch.instances.push(instance),
            None => {
                let after = self.batches.partition_point(|batch| batch.layer <= layer);
                let batch = Batch { layer, model: model.clone(), instances: vec![instance] };
                self.batches.insert(after, batch);
            }
        }
    }
}
