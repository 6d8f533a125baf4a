//! The picture's numbers on the graphics card. A model is sent once; the rest on every frame.

use std::{ops::Range, sync::Arc};

use bevy::{
    math::Affine3A,
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};
use bytemuck::{NoUninit, Pod, Zeroable};

use super::pipelines::Pipelines;
use crate::scene::{
    model::{Model, Vertex},
    picture::{DrawList, Instance, Layer},
};

/// What is the same for all of a picture: `Uniforms` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    eye: Vec4,
    to_sun: Vec4,
    sun: LinearRgba,
    ambient: LinearRgba,
    haze: LinearRgba,
}

/// A model that has been sent. Holding it keeps its address, which is its key, from being reused.
struct Sent {
    model: Arc<Model>,
    vertices: Buffer,
    indices: Buffer,
}

/// One draw call.
pub struct Call {
    pub layer: Layer,
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
    instances: Range<u32>,
}

pub struct Buffers {
    uniform_binding: BindGroup,
    pub calls: Vec<Call>,
    uniforms: Buffer,
    models: HashMap<usize, Sent>,
    instances: RawBufferVec<Instance>,
    sketch_vertices: RawBufferVec<Vertex>,
    sketch_indices: RawBufferVec<u32>,
}

impl Buffers {
    pub fn new(device: &RenderDevice, pipelines: &Pipelines) -> Buffers {
        let uniforms =
            fill(device, &[Uniforms::zeroed()], BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let entries = BindGroupEntries::single(uniforms.as_entire_binding());
        Buffers {
            uniform_binding: device.create_bind_group(
                "uniforms",
                &pipelines.uniform_layout,
                &entries,
            ),
            calls: Vec::new(),
            uniforms,
            models: HashMap::new(),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            sketch_vertices: RawBufferVec::new(BufferUsages::VERTEX),
            sketch_indices: RawBufferVec::new(BufferUsages::INDEX),
        }
    }

    /// Sends `picture`, and lists the calls that draw it.
    pub fn send(&mut self, device: &RenderDevice, queue: &RenderQueue, picture: &DrawList) {
        let light = picture.light;
        let shadow_size = picture.quality.and_then(|quality| quality.shadow_size());
        let uniforms = Uniforms {
            clip_from_world: picture.clip_from_world,
            shadow_from_world: light.shadow_from_world,
            eye: picture.eye.extend(light.shadow_width),
            to_sun: light.to_sun.extend(shadow_size.map_or(0.0, |side| 1.0 / side as f32)),
            sun: light.sun,
            ambient: light.ambient,
            haze: light.haze,
        };
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

        self.calls.clear();
        self.models.retain(|_, sent| Arc::strong_count(&sent.model) > 1);
        // The sketch is already in place, so it is drawn with the first instance.
        let mut instances = vec![Instance::new(Affine3A::IDENTITY, LinearRgba::WHITE)];
        for batch in picture.batches.iter().filter(|batch| !batch.model.indices.is_empty()) {
            let sent =
                self.models.entry(Arc::as_ptr(&batch.model).addr()).or_insert_with(|| Sent {
                    model: batch.model.clone(),
                    vertices: fill(device, &batch.model.vertices, BufferUsages::VERTEX),
                    indices: fill(device, &batch.model.indices, BufferUsages::INDEX),
                });
            let first = instances.len() as u32;
            instances.extend(&batch.instances);
            self.calls.push(Call {
                layer: batch.layer,
                vertices: sent.vertices.clone(),
                indices: sent.indices.clone(),
                index_count: batch.model.indices.len() as u32,
                instances: first..instances.len() as u32,
            });
        }
        refill(device, queue, &mut self.instances, &instances);

        let vertices = refill(device, queue, &mut self.sketch_vertices, &picture.sketch.vertices);
        let indices = refill(device, queue, &mut self.sketch_indices, &picture.sketch.indices);
        if let (Some(vertices), Some(indices)) = (vertices, indices) {
            let (layer, index_count) = (Layer::Soft, picture.sketch.indices.len() as u32);
            self.calls.push(Call { layer, vertices, indices, index_count, instances: 0..1 });
        }
    }

    /// Makes `call` with the pipeline that `pass` has.
    pub fn draw<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, call: &'a Call) {
        let Some(instances) = self.instances.buffer() else { return };
        pass.set_bind_group(0, &self.uniform_binding, &[]);
        pass.set_vertex_buffer(0, call.vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        pass.set_index_buffer(call.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..call.index_count, 0, call.instances.clone());
    }
}

fn fill<T: NoUninit>(device: &RenderDevice, values: &[T], usage: BufferUsages) -> Buffer {
    let contents = bytemuck::cast_slice(values);
    device.create_buffer_with_data(&BufferInitDescriptor { label: Some("scene"), contents, usage })
}

fn refill<T: NoUninit>(
    device: &RenderDevice,
    queue: &RenderQueue,
    buffer: &mut RawBufferVec<T>,
    values: &[T],
) -> Option<Buffer> {
    // Left to itself, it would make a new buffer each time that the list grew by one.
    buffer.reserve(values.len().next_power_of_two(), device);
    values.clone_into(buffer.values_mut());
    buffer.write_buffer(device, queue);
    buffer.buffer().filter(|_| !values.is_empty()).cloned()
}
