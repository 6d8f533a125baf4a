//! Starts the real programs for whole-system tests. `cargo test` has built them beside the tests.

mod bot;
mod json_client;
#[cfg(feature = "system")]
pub mod lab;
mod namespace;
mod process;
mod seen;
mod server;
mod wait;

pub use bot::{Bot, Report, assert_agree};
pub use json_client::{JsonClient, Tag};
pub use namespace::Host;
pub use process::{Process, program};
pub use seen::Seen;
pub use server::Server;
pub use wait::wait_until;

/// Tests that play in real time hold this, so that they do not starve each other of processors.
pub fn real_time() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
