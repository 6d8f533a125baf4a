//! A small renderer inside Bevy's render app: it draws a [`DrawList`], then Bevy's UI on top.
//!
//! `bevy_pbr` would outgrow the web download and crawl without a graphics card. There, each pass
//! over the whole window costs about as much as the scene. So the camera runs this schedule in
//! place of Bevy's, and draws straight into the window when it can:
//!
//! 1. the shadow map, above the lowest quality;
//! 2. the scene, into the window or into a smaller texture;
//! 3. that texture, if there is one, and the UI.
//!
//! It uses only what WebGL2 has: no storage buffers and no compute shaders.

mod buffers;
mod pipelines;
mod targets;

use bevy::{
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        camera::{CameraRenderGraph, ExtractedCamera},
        extract_resource::ExtractResourcePlugin,
        render_phase::ViewSortedRenderPhases,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::{ExtractedView, ViewTarget},
    },
    ui_render::{TransparentUi, UiCameraView},
};

use super::picture::{DrawList, Layer};
use buffers::Buffers;
use pipelines::Pipelines;
use targets::Targets;

pub fn plugin(app: &mut App) {
    app.init_resource::<DrawList>().add_systems(Startup, spawn_camera);
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    app.add_plugins(ExtractResourcePlugin::<DrawList>::default());
    app.sub_app_mut(RenderApp)
        // This runs again when a lost device is replaced.
        .add_systems(RenderStartup, |mut commands: Commands| commands.insert_resource(Gpu(None)))
        .add_systems(
            Render,
            (
                aim_ui_at_window.after(RenderSystems::PrepareViews).before(RenderSystems::Queue),
                prepare.in_set(RenderSystems::PrepareResources),
            ),
        )
        .add_systems(Passes, (draw_shadows, draw_scene, draw_window).chain());
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Passes;

/// What is on the graphics card, while there is a scene to draw.
#[derive(Resource)]
struct Gpu(Option<(Pipelines, Targets, Buffers)>);

fn spawn_camera(mut commands: Commands) {
    // Bevy lays out UI only for its own kinds of camera. The scene's viewpoint is in the picture.
    commands.spawn((Camera2d, CameraRenderGraph::new(Passes), Msaa::Off));
}

/// Bevy compiles the UI's shaders for its own in-between texture, whose format can differ.
fn aim_ui_at_window(
    camera: Single<(&ViewTarget, &UiCameraView)>,
    mut views: Query<&mut ExtractedView>,
) {
    let (target, ui) = *camera;
    if let (Some(format), Ok(mut view)) = (target.out_texture_view_format(), views.get_mut(ui.0)) {
        view.target_format = format;
    }
}

fn prepare(
    mut gpu: ResMut<Gpu>,
    camera: Single<(&ViewTarget, &ExtractedCamera)>,
    picture: Res<DrawList>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (format, window) = (camera.0.out_texture_view_format(), camera.1.physical_target_size);
    let (Some(quality), Some(format), Some(window)) = (picture.quality, format, window) else {
        gpu.0 = None;
        return;
    };
    gpu.0.take_if(|(pipelines, ..)| pipelines.made_for != (quality, format));
    let (pipelines, targets, buffers) = gpu.0.get_or_insert_with(|| {
        let pipelines = Pipelines::new(&device, quality, format);
        let targets = Targets::new(&device, &pipelines, window);
        let buffers = Buffers::new(&device, &pipelines);
        (pipelines, targets, buffers)
    });
    if targets.window != window {
        *targets = Targets::new(&device, pipelines, window);
    }
    buffers.send(&device, &queue, &picture);
}

fn cleared_depth(view: &TextureView, store: StoreOp) -> RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(1.0), store });
    RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

fn draw_shadows(gpu: Res<Gpu>, mut context: RenderContext) {
    let Some((pipelines, Targets { shadow_map: Some(map), .. }, buffers)) = &gpu.0 else { return };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("shadows"),
        depth_stencil_attachment: Some(cleared_depth(&map.view, StoreOp::Store)),
        ..default()
    });
    pass.set_render_pipeline(&pipelines.shadow);
    for call in buffers.calls.iter().filter(|it| matches!(it.layer, Layer::Solid | Layer::Actor)) {
        buffers.draw(&mut pass, call);
    }
}

fn draw_scene(gpu: Res<Gpu>, target: ViewQuery<&ViewTarget>, mut context: RenderContext) {
    let Some((pipelines, targets, buffers)) = &gpu.0 else { return };
    let target = target.into_inner();
    let Some(mut color) = target.out_texture_color_attachment(Some(LinearRgba::BLACK)) else {
        return;
    };
    if let Some(small) = &targets.small {
        color.view = &small.view;
    }
    if let Some(multisampled) = &targets.multisampled {
        color.resolve_target = Some(color.view);
        color.view = multisampled;
        color.ops.store = StoreOp::Discard;
    }
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("scene"),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(cleared_depth(&targets.depth, StoreOp::Discard)),
        ..default()
    });
    if let Some(map) = &targets.shadow_map {
        pass.set_bind_group(1, &map.binding, &[]);
    }
    for call in &buffers.calls {
        pass.set_render_pipeline(pipelines.of(call.layer));
        buffers.draw(&mut pass, call);
    }
}

fn draw_window(
    world: &World,
    camera: ViewQuery<(&ViewTarget, &UiCameraView)>,
    mut context: RenderContext,
) {
    let (target, ui) = camera.into_inner();
    // Bevy clears the window only the first time that it hands it out in a frame.
    let clear = world.resource::<ClearColor>().to_linear();
    let Some(color) = target.out_texture_color_attachment(Some(clear)) else { return };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("window"),
        color_attachments: &[Some(color)],
        ..default()
    });
    if let Gpu(Some((pipelines, Targets { small: Some(small), .. }, _))) = world.resource() {
        pass.set_render_pipeline(&pipelines.stretch);
        pass.set_bind_group(0, &small.binding, &[]);
        pass.draw(0..3, 0..1);
    }
    let phases = world.resource::<ViewSortedRenderPhases<TransparentUi>>();
    let view = world.get::<ExtractedView>(ui.0);
    if let Some(phase) = view.and_then(|view| phases.get(&view.retained_view_entity))
        && let Err(error) = phase.render(&mut pass, world, ui.0)
    {
        error!("the UI could not be drawn: {error}");
    }
}
