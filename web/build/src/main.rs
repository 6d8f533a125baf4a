//! `cargo web`: builds the page into `web/dist`, installing the tools that are missing, and serves it.

mod dist;
mod tools;

use std::{ffi::OsString, path::Path};

use anyhow::Context;
use clap::Parser;

/// Builds the web page into web/dist, and serves it with kickback-server.
#[derive(Parser)]
#[command(name = "cargo web", bin_name = "cargo web")]
struct Args {
    /// Build the page and stop.
    #[arg(long)]
    no_serve: bool,
    /// Flags for kickback-server, such as: -- --listen 0.0.0.0:7100
    #[arg(last = true, conflicts_with = "no_serve")]
    server_flags: Vec<OsString>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    // Read when run, not when compiled: checkouts may share a target folder.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo web`")?;
    let web = Path::new(&manifest).parent().context("this crate is not in web/")?;
    let dist = web.join("dist");
    let bytes = dist::write(&web.join("src"), &tools::compile_game()?, &dist)?;
    eprintln!("Built {}: {:.2} MB to download, with brotli", dist.display(), bytes as f64 / 1e6);
    if args.no_serve {
        return Ok(());
    }
    let serve = ["run", "--release", "-p", "kickback-server", "--", "--web"];
    tools::run(tools::cargo().args(serve).arg(dist).args(args.server_flags))
}
