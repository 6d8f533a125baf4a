//! The little that the scene and the UI need of `CorePipelinePlugin` and `SpriteRenderPlugin`.
//!
//! Those would add passes, materials and shaders that are never drawn with, to download and compile.

use bevy::{
    core_pipeline::schedule::camera_driver,
    image::TextureAtlasPlugin,
    prelude::*,
    render::{
        RenderApp,
        renderer::{PendingCommandBuffers, RenderGraph, RenderGraphSystems, RenderQueue},
    },
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(TextureAtlasPlugin);
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    // This is how the UI learns that a page of glyphs has changed.
    render.init_resource::<SpriteAssetEvents>().add_systems(ExtractSchedule, extract_sprite_events);
    render.add_systems(RenderGraph, camera_driver.in_set(RenderGraphSystems::Render));
    render.add_systems(RenderGraph, submit.in_set(RenderGraphSystems::Submit));
}

fn submit(mut pending: ResMut<PendingCommandBuffers>, queue: Res<RenderQueue>) {
    queue.submit(pending.take());
}
