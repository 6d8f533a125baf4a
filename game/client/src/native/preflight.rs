//! Checks that this machine can open the window, where winit and wgpu would panic.

use bevy::{render::settings::WgpuSettings, tasks::block_on};

/// A sentence about each thing that the window needs and this machine lacks.
pub(super) fn missing() -> Vec<String> {
    let mut missing = Vec::new();
    #[cfg(target_os = "linux")]
    missing.extend(missing_on_linux());
    if !has_graphics() {
        let driver = match cfg!(target_os = "linux") {
            true => "Vulkan driver (on Debian and Ubuntu, install mesa-vulkan-drivers)",
            false => "graphics driver that the game can use",
        };
        missing.push(format!("there is no {driver}"));
    }
    missing
}

fn has_graphics() -> bool {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    !block_on(instance.enumerate_adapters(backends)).is_empty()
}

/// winit loads these libraries only once it runs, so the linker does not miss them.
#[cfg(target_os = "linux")]
fn missing_on_linux() -> Vec<String> {
    let libraries = [
        ("libX11", "libx11-6", x11_dl::xlib::Xlib::open().is_ok()),
        ("libX11-xcb", "libx11-xcb1", x11_dl::xlib_xcb::Xlib_xcb::open().is_ok()),
        ("libXcursor", "libxcursor1", x11_dl::xcursor::Xcursor::open().is_ok()),
        ("libXi", "libxi6", x11_dl::xinput2::XInput2::open().is_ok()),
        (
            "libxkbcommon-x11",
            "libxkbcommon-x11-0",
            xkbcommon_dl::x11::xkbcommon_x11_option().is_some(),
        ),
    ];
    let absent = libraries.into_iter().filter(|(_, _, present)| !present);
    let absent = absent.map(|(library, package, _)| {
        format!("{library} cannot be loaded (on Debian and Ubuntu, install {package})")
    });
    let display = x11rb::connect(None).err();
    let display = display.map(|error| format!("there is no display to open a window on ({error})"));
    display.into_iter().chain(absent).collect()
}
