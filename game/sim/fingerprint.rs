//! The fingerprint: a hash of all the code on which two builds must agree to share a room.
//! Comment lines and white space do not count, nor do line endings.

use std::{fs, io, path::Path};

use xxhash_rust::xxh3::Xxh3;

/// The rules, and the protocol: what they compute with, and every message and packet.
pub const SOURCES: [&str; 2] = ["game/sim/src", "protocol/src"];
/// It pins the libraries whose arithmetic reaches the world.
pub const MANIFEST: &str = "game/sim/Cargo.toml";
/// Files that decide nothing in a match: tests, drawing, diagnosis, and the tidying of typed text.
const LEFT_OUT: [&str; 5] =
    ["tests.rs", "src/blend.rs", "src/difference.rs", "src/fault.rs", "protocol/src/text.rs"];

/// The fingerprint of the checkout at `root`, whose files come from `read`.
pub fn compute(root: &Path, read: impl Fn(&Path) -> io::Result<String>) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    for source in SOURCES {
        hash_code(&root.join(source), &read, &mut hasher)?;
    }
    for pin in read(&root.join(MANIFEST))?.lines().filter(|line| line.contains("\"=")) {
        hasher.update(pin.as_bytes());
    }
    Ok(hasher.digest())
}

fn hash_code(
    path: &Path,
    read: &impl Fn(&Path) -> io::Result<String>,
    hasher: &mut Xxh3,
) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        // Editors leave hidden files beside the ones that they have open.
        paths.retain(|path| path.file_name().is_some_and(|n| n.as_encoded_bytes()[0] != b'.'));
        paths.sort();
        paths.iter().try_for_each(|path| hash_code(path, read, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs")
        && !LEFT_OUT.iter().any(|name| path.ends_with(name))
    {
        let text = read(path)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
    }
    Ok(())
}
