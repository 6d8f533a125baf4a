//! The textures drawn into on the way to the window. A level that needs none of a kind has none.

use bevy::{
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice},
};

use super::pipelines::{DEPTH_FORMAT, Pipelines};

/// A texture that one pass draws and the next reads.
pub struct Readable {
    pub view: TextureView,
    pub binding: BindGroup,
}

/// The textures for one level of quality and one size of window.
pub struct Targets {
    pub window: UVec2,
    pub depth: TextureView,
    pub multisampled: Option<TextureView>,
    /// The scene, when it is drawn smaller than the window.
    pub small: Option<Readable>,
    pub shadow_map: Option<Readable>,
}

impl Targets {
    pub fn new(device: &RenderDevice, pipelines: &Pipelines, window: UVec2) -> Targets {
        let (quality, format) = pipelines.made_for;
        let (size, samples) = (quality.resolution(window), quality.samples());
        let texture = |size: UVec2, format, sample_count, usage| {
            let descriptor = TextureDescriptor {
                label: Some("scene"),
                size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&default())
        };
        let readable = |size, format, layout, compare| {
            let view = texture(size, format, 1, TextureUsages::TEXTURE_BINDING);
            let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
            let sampler = SamplerDescriptor { mag_filter, min_filter, compare, ..default() };
            let sampler = device.create_sampler(&sampler);
            let entries = BindGroupEntries::sequential((&view, &sampler));
            Readable { binding: device.create_bind_group("scene", layout, &entries), view }
        };
        Targets {
            window,
            depth: texture(size, DEPTH_FORMAT, samples, TextureUsages::empty()),
            multisampled: (samples > 1)
                .then(|| texture(size, format, samples, TextureUsages::empty())),
            small: (size != window)
                .then(|| readable(size, format, &pipelines.stretch_layout, None)),
            shadow_map: quality.shadow_size().map(|side| {
                let compare = Some(CompareFunction::LessEqual);
                readable(UVec2::splat(side), DEPTH_FORMAT, &pipelines.shadow_layout, compare)
            }),
        }
    }
}
