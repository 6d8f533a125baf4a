//! The compiled shaders for one level of quality.

use bevy::{
    prelude::*,
    render::{
        render_resource::{binding_types::*, *},
        renderer::RenderDevice,
    },
};

use crate::scene::{
    Quality,
    model::Vertex,
    picture::{Instance, Layer},
};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A pipeline for each way of drawing, and the layouts of what they read.
pub struct Pipelines {
    pub made_for: (Quality, TextureFormat),
    pub uniform_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    pub stretch_layout: BindGroupLayout,
    pub shadow: RenderPipeline,
    pub stretch: RenderPipeline,
    opaque: RenderPipeline,
    ghost: RenderPipeline,
    soft: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &RenderDevice, quality: Quality, format: TextureFormat) -> Pipelines {
        let uniforms = uniform_buffer_sized(false, None);
        let uniforms = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, uniforms);
        let uniform_layout = device.create_bind_group_layout("uniforms", &uniforms);
        let sampled = |label, texture, kind| {
            let entries = (texture, sampler(kind));
            let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
            device.create_bind_group_layout(label, &entries)
        };
        let shadow_layout = sampled("shadow", texture_depth_2d(), SamplerBindingType::Comparison);
        let color = texture_2d(TextureSampleType::Float { filterable: true });
        let stretch_layout = sampled("stretch", color, SamplerBindingType::Filtering);

        let scene = compile(device, include_str!("scene.wgsl"));
        let plain = Recipe {
            shader: &scene,
            layouts: &[&uniform_layout],
            buffers: &[VERTEX, INSTANCE],
            vertex: "unlit_vertex",
            pixel: Some(("painted_pixel", format.into())),
            cull: Some(Face::Back),
            depth: Some((CompareFunction::Less, true)),
            samples: quality.samples(),
        };
        let opaque = match quality.shadow_size() {
            None => Recipe { vertex: "lit_vertex", ..plain.clone() },
            Some(_) => Recipe {
                layouts: &[&uniform_layout, &shadow_layout],
                vertex: "surface_vertex",
                pixel: Some(("lit_pixel", format.into())),
                ..plain.clone()
            },
        };
        let ghost = Recipe { depth: Some((CompareFunction::Greater, false)), ..plain.clone() };
        let blended = ColorTargetState { blend: Some(BlendState::ALPHA_BLENDING), ..format.into() };
        let soft = Recipe {
            pixel: Some(("painted_pixel", blended)),
            cull: None,
            depth: Some((CompareFunction::Less, false)),
            ..plain.clone()
        };
        let shadow = Recipe { vertex: "shadow_vertex", pixel: None, samples: 1, ..plain.clone() };
        let stretch = Recipe {
            shader: &compile(device, include_str!("stretch.wgsl")),
            layouts: &[&stretch_layout],
            buffers: &[],
            vertex: "stretch_vertex",
            pixel: Some(("stretch_pixel", format.into())),
            cull: None,
            depth: None,
            samples: 1,
        };
        let [opaque, ghost, soft, shadow, stretch] =
            [opaque, ghost, soft, shadow, stretch].map(|recipe| recipe.build(device));
        Pipelines {
            made_for: (quality, format),
            uniform_layout,
            shadow_layout,
            stretch_layout,
            shadow,
            stretch,
            opaque,
            ghost,
            soft,
        }
    }

    pub fn of(&self, layer: Layer) -> &RenderPipeline {
        match layer {
            Layer::Solid | Layer::Actor | Layer::Backdrop => &self.opaque,
            Layer::Ghost => &self.ghost,
            Layer::Soft => &self.soft,
        }
    }
}

fn compile(device: &RenderDevice, wgsl: &'static str) -> ShaderModule {
    let source = ShaderSource::Wgsl(wgsl.into());
    device.create_and_validate_shader_module(ShaderModuleDescriptor { label: None, source })
}

const fn attribute(shader_location: u32, offset: u64, format: VertexFormat) -> VertexAttribute {
    VertexAttribute { format, offset, shader_location }
}

const VERTEX: RawVertexBufferLayout = RawVertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &[
        attribute(0, 0, VertexFormat::Float32x3),
        attribute(1, 12, VertexFormat::Float32x3),
        attribute(2, 24, VertexFormat::Float32x4),
        attribute(3, 40, VertexFormat::Float32x2),
    ],
};

const INSTANCE: RawVertexBufferLayout = RawVertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &[
        attribute(4, 0, VertexFormat::Float32x4),
        attribute(5, 16, VertexFormat::Float32x4),
        attribute(6, 32, VertexFormat::Float32x4),
        attribute(7, 48, VertexFormat::Float32x4),
    ],
};

/// What differs between the pipelines.
#[derive(Clone)]
struct Recipe<'a> {
    shader: &'a ShaderModule,
    layouts: &'a [&'a BindGroupLayout],
    buffers: &'a [RawVertexBufferLayout<'a>],
    vertex: &'a str,
    pixel: Option<(&'a str, ColorTargetState)>,
    cull: Option<Face>,
    /// The depth test, and whether depth is written.
    depth: Option<(CompareFunction, bool)>,
    samples: u32,
}

impl Recipe<'_> {
    fn build(self, device: &RenderDevice) -> RenderPipeline {
        let layouts: Vec<_> = self.layouts.iter().map(|&layout| Some(&**layout)).collect();
        let layout = PipelineLayoutDescriptor { bind_group_layouts: &layouts, ..default() };
        let (pixel, target) = self.pixel.unzip();
        let targets = [target];
        device.create_render_pipeline(&RawRenderPipelineDescriptor {
            label: Some(self.vertex),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: RawVertexState {
                module: self.shader,
                entry_point: Some(self.vertex),
                compilation_options: default(),
                buffers: self.buffers,
            },
            fragment: pixel.map(|pixel| RawFragmentState {
                module: self.shader,
                entry_point: Some(pixel),
                compilation_options: default(),
                targets: &targets,
            }),
            primitive: PrimitiveState { cull_mode: self.cull, ..default() },
            depth_stencil: self.depth.map(|(compare, write)| DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: self.samples, ..default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
