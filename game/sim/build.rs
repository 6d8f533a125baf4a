//! Computes the fingerprint from all the code that decides a match, so that nobody has to remember
//! to change it. Tests, comment lines and white space do not count, nor do line endings.

use std::{env, fs, io, path::Path};

use xxhash_rust::xxh3::Xxh3;

/// The rules, and the parts of the protocol that they compute with.
const SOURCES: [&str; 3] = ["src", "../../protocol/src/input.rs", "../../protocol/src/clock.rs"];
/// It pins the libraries whose arithmetic reaches the world.
const MANIFEST: &str = "Cargo.toml";

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_code(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rerun-if-changed={MANIFEST}");
    for pin in fs::read_to_string(MANIFEST)?.lines().filter(|line| line.contains("\"=")) {
        hasher.update(pin.as_bytes());
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("fingerprint"), hasher.digest().to_le_bytes())
}

fn hash_code(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        // Editors leave hidden files beside the ones that they have open.
        paths.retain(|path| path.file_name().is_some_and(|n| n.as_encoded_bytes()[0] != b'.'));
        paths.sort();
        paths.iter().try_for_each(|path| hash_code(path, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs")
        && !path.ends_with("tests.rs")
    {
        let text = fs::read_to_string(path)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
    }
    Ok(())
}
