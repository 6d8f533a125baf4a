//! `sumo`: the client, natively and in the browser.
//!
//! Each frame, [`controls`] go into [`net`], and what comes out goes to [`draw`]. Only the window
//! and the keyboard differ between `desktop` and `browser`.

#[cfg(target_arch = "wasm32")]
mod browser;
mod canvas;
mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod draw;
#[cfg(not(target_arch = "wasm32"))]
mod headless;
mod hud;
mod net;
mod options;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    use std::{process::ExitCode, thread, time::Duration};

    let options::Flags { options, headless } = clap::Parser::parse();
    let connection = net::connect(options);
    let outcome = if headless { headless::run(&connection) } else { desktop::run(&connection) };
    net::leave(&connection);
    // The goodbye gets a second to go out.
    for _ in (0..100).take_while(|_| !connection.is_closed()) {
        thread::sleep(Duration::from_millis(10));
    }
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The page's script drives [`browser::Page`].
#[cfg(target_arch = "wasm32")]
fn main() {}
