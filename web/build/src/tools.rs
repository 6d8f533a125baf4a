//! Runs the compiler and wasm-bindgen, and installs what they lack.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::site::Program;

const TARGET: &str = "wasm32-unknown-unknown";

/// The game, as a browser loads it.
pub struct Game {
    pub wasm: Vec<u8>,
    /// The script that connects it to the browser.
    pub glue: String,
}

pub fn compile_game(client: &Program) -> Result<Game> {
    // This program is TARGET_FOLDER/release/kickback-web.
    let this = env::current_exe()?;
    let folder = this.ancestors().nth(2).context("there is no target folder")?;
    install_target()?;
    let bindgen = install_bindgen(&folder.join("tools"))?;
    run(cargo().args(["build", "--profile", "web", "--target", TARGET]).args(client.selection()))?;
    let built = folder.join(TARGET).join("web");
    run(Command::new(bindgen)
        .args(["--target", "web", "--out-name", "game", "--no-typescript"])
        .args(["--remove-name-section", "--remove-producers-section", "--out-dir"])
        .args([&built, &built.join(client.name).with_extension("wasm")]))?;
    let (wasm, glue) = (built.join("game_bg.wasm"), built.join("game.js"));
    Ok(Game { wasm: fs::read(wasm)?, glue: fs::read_to_string(glue)? })
}

fn install_target() -> Result<()> {
    let library =
        read(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]))?;
    if Path::new(&library).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", TARGET]))
        .context("Rust's wasm32-unknown-unknown target is missing, and rustup did not add it")
}

/// It has to be the version of the library in `Cargo.lock`. Cargo does nothing if that is there.
/// A debug build saves minutes of compiling, and costs seconds to run.
fn install_bindgen(root: &Path) -> Result<PathBuf> {
    let id = read(cargo().args(["pkgid", "wasm-bindgen"]))?;
    let (_, version) = id.rsplit_once('@').context("wasm-bindgen has no version")?;
    let bin = root.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    run(cargo()
        .args(["install", "wasm-bindgen-cli", "--bin", "wasm-bindgen", "--locked", "--debug"])
        .args(["--version", version, "--root"])
        .arg(root)
        // Or Cargo asks the user to put it there.
        .env("PATH", env::join_paths(env::split_paths(&path).chain([bin.clone()]))?))?;
    Ok(bin.join("wasm-bindgen"))
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

pub fn run(command: &mut Command) -> Result<()> {
    read(command.stdout(Stdio::inherit())).map(drop)
}

fn read(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("{program} could not be started"))?;
    ensure!(output.status.success(), "{program} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
