//! The game: screens, input, camera, rendering and sound.
//!
//! An app needs the [`engine`], a [`platform::Launch`], a [`platform::Platform`] and [`plugin`].

mod bare_renderer;
pub mod controls;
pub mod names;
pub mod platform;
#[cfg(not(target_arch = "wasm32"))]
mod preflight;
pub mod replay;
pub mod scene;
pub mod screens;
pub mod session;
pub mod settings;
mod show;
pub mod sound;
pub mod theme;
#[cfg(target_arch = "wasm32")]
mod web;

use bevy::{app::PluginGroupBuilder, prelude::*};

#[cfg(not(target_arch = "wasm32"))]
pub use platform::native::run;
#[cfg(target_arch = "wasm32")]
pub use web::run;

/// The order of a frame's `Update`. The scene is drawn after all of these.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// Learns what the player did to the menus, and what the room said.
    Listen,
    /// Turns what the player did into the match's input.
    Play,
    /// Picks the view to draw.
    Show,
    /// The screens describe themselves.
    Describe,
    /// Their description becomes entities.
    Mount,
}

/// What the log leaves out, unless `RUST_LOG` says otherwise. The WebRTC library warns of what
/// happens in every handshake, and a link that does fail shows as relayed in the net graph.
pub fn log_filter() -> String {
    format!("{}rtc=error,webrtc=error,matchbox_socket=warn", bevy::log::DEFAULT_FILTER)
}

/// The parts of Bevy that the game uses. Each one left out is a smaller download.
pub fn engine(window: Window) -> PluginGroupBuilder {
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

/// The whole game.
pub fn plugin(app: &mut App) {
    let frame = (Frame::Listen, Frame::Play, Frame::Show, Frame::Describe, Frame::Mount);
    app.configure_sets(Update, frame.chain().before(scene::Draw));
    app.add_plugins((scene::plugin, sound::plugin, theme::plugin, settings::plugin));
    app.add_plugins((
        session::plugin,
        controls::plugin,
        replay::plugin,
        show::plugin,
        screens::plugin,
    ));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(platform::native::closing::plugin);
}
