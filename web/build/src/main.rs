//! `cargo web`: builds a game's page, installing the tools that are missing, and serves it.

mod dist;
mod site;
mod tools;

use std::{ffi::OsString, path::Path};

use anyhow::Context;
use clap::Parser;

use crate::site::{Example, Site};

/// Builds the web page into web/dist, and serves it with kickback-server.
#[derive(Parser)]
#[command(name = "cargo web", bin_name = "cargo web")]
struct Args {
    /// Build this example's page into examples/NAME/dist instead, and serve it with its own server.
    #[arg(long, value_name = "NAME")]
    example: Option<Example>,
    /// Build the page and stop.
    #[arg(long)]
    no_serve: bool,
    /// Flags for the server, such as: -- --listen 0.0.0.0:7100
    #[arg(last = true, conflicts_with = "no_serve")]
    server_flags: Vec<OsString>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    // Read when run, not when compiled: checkouts may share a target folder.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo web`")?;
    let root = Path::new(&manifest).ancestors().nth(2).context("this crate is not in web/")?;
    let site = Site::of(args.example);
    let dist = root.join(site.dist);
    let bytes = dist::write(&root.join(site.sources), &tools::compile_game(&site.client)?, &dist)?;
    eprintln!("Built {}: {:.2} MB to download, with brotli", dist.display(), bytes as f64 / 1e6);
    if args.no_serve {
        return Ok(());
    }
    let mut serve = tools::cargo();
    serve.args(["run", "--release"]).args(site.server.selection());
    tools::run(serve.args(["--", "--web"]).arg(dist).args(args.server_flags))
}
