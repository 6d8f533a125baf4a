//! The `kickback` command.

/// A snapshot is thousands of small allocations, which this makes and frees faster than the system's.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> bevy::app::AppExit {
    kickback::run()
}
