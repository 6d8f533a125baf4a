//! Bevy as the game sets it up: its plugins, and its log.

mod bare_renderer;

use bevy::{app::PluginGroupBuilder, prelude::*};

/// What the log leaves out, unless `RUST_LOG` says otherwise. The WebRTC library warns of what
/// happens in every handshake, and a link that does fail shows as relayed in the net graph.
pub fn log_filter() -> String {
    format!("{}rtc=error,webrtc=error,matchbox_socket=warn", bevy::log::DEFAULT_FILTER)
}

/// The parts of Bevy that the game uses. Each one left out is a smaller download.
pub fn plugins(window: Window) -> PluginGroupBuilder {
    struct Engine;
    impl PluginGroup for Engine {
        fn build(self) -> PluginGroupBuilder {
            PluginGroupBuilder::start::<Engine>()
        }
    }
    let plugins = Engine
        .build()
        .add(bevy::app::PanicHandlerPlugin)
        .add(bevy::log::LogPlugin { filter: log_filter(), ..default() })
        .add(TaskPoolPlugin::default())
        .add(bevy::diagnostic::FrameCountPlugin)
        .add(bevy::time::TimePlugin)
        .add(TransformPlugin)
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin { primary_window: Some(window), ..default() })
        .add(bevy::a11y::AccessibilityPlugin)
        .add(AssetPlugin::default())
        .add(bevy::winit::WinitPlugin::default())
        .add(bevy::render::RenderPlugin::default())
        .add(ImagePlugin::default())
        .add(bevy::mesh::MeshPlugin)
        .add(bevy::camera::CameraPlugin)
        .add(bare_renderer::plugin)
        .add(bevy::text::TextPlugin)
        .add(bevy::ui::UiPlugin)
        .add(bevy::ui_render::UiRenderPlugin);
    #[cfg(not(target_arch = "wasm32"))]
    let plugins = plugins.add(bevy::app::TerminalCtrlCHandlerPlugin);
    #[cfg(any(not(target_os = "linux"), feature = "linux-devices"))]
    let plugins = plugins.add(bevy::audio::AudioPlugin::default()).add(bevy::gilrs::GilrsPlugin);
    plugins
}
