//! The game in a browser. The page in `web/src` loads it, and does what only JavaScript can.

mod address;
mod address_bar;
mod alert;
mod bench;
mod browser;
mod live;
mod page;
mod scripting;
mod typing;

use bevy::{
    app::PanicHandlerPlugin,
    diagnostic::FrameCount,
    prelude::*,
    render::error_handler::{RenderErrorHandler, RenderErrorPolicy},
    winit::WinitSettings,
};

use self::{address::Address, browser::Browser};
use crate::{
    controls::Capture,
    engine,
    place::Overlay,
    platform::Platform,
    scene::Graphics,
    schedule::UpdateSystems,
    session::Go,
    theme::{Device, Ui},
    toasts::Toasts,
};

/// By this frame the shaders are compiled, and frames are as quick as they will be.
const WARM_FRAME: u32 = 4;
/// By this one the first screen is laid out.
const FIRST_SHOWN_FRAME: u32 = WARM_FRAME + 1;

/// Reads the page's address and starts to play `game` in its canvas. It returns at once.
pub fn run(game: impl Plugin) -> AppExit {
    std::panic::set_hook(Box::new(|panic| page::crashed(&panic.to_string())));
    let Address { server, launch, draw, troubles } = match Address::read(&page::address()) {
        Ok(address) => address,
        Err(error) => {
            page::bad_server(&error.to_string());
            return AppExit::error();
        }
    };
    let window = Window {
        title: "Kickback".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // Until the canvas is measured. The default, on a dense screen, may be too large to draw.
        resolution: (320, 240).into(),
        // That would take the browser's own shortcuts too. The page holds back what it must.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(engine::plugins(window).disable::<PanicHandlerPlugin>())
        .insert_resource(WinitSettings::continuous())
        .insert_resource(RenderErrorHandler(|error, _, _| {
            page::crashed(&format!("Drawing failed: {}", error.description));
            RenderErrorPolicy::StopRendering
        }))
        .insert_resource(launch)
        .insert_resource(Platform(Box::new(Browser(server.clone()))))
        .add_plugins((game, typing::plugin, address_bar::plugin(server)))
        .add_systems(PreUpdate, hold_launch)
        .add_systems(Update, open_menu_on_unlock.in_set(UpdateSystems::Listen))
        .add_systems(Last, (live::follow_session, scripting::snapshot, raise_curtain));
    app.world_mut().resource_mut::<Graphics>().draw = draw;
    if page::is_touch_screen() {
        app.world_mut().resource_mut::<Ui>().device = Device::Touch;
    }
    troubles.iter().for_each(|trouble| app.world_mut().resource_mut::<Toasts>().trouble(trouble));
    app.run()
}

/// Keeps a link's room waiting until the slow first frames are over. It would take them for a slow
/// network, and could pick a long input delay for everyone.
fn hold_launch(
    frames: Res<FrameCount>,
    mut requests: ResMut<Messages<Go>>,
    mut held: Local<Vec<Go>>,
) {
    if frames.0 < WARM_FRAME {
        held.extend(requests.drain());
    } else if let Some(request) = held.pop() {
        requests.write(request);
    }
}

fn raise_curtain(frames: Res<FrameCount>) {
    if frames.0 == FIRST_SHOWN_FRAME {
        page::ready();
    }
}

/// The Escape that ends a pointer lock goes to the browser, and never reaches the game.
fn open_menu_on_unlock(capture: Res<Capture>, mut overlay: ResMut<Overlay>) {
    if page::take_escape() && capture.is_on() && *overlay == Overlay::None {
        *overlay = Overlay::Menu;
    }
}
