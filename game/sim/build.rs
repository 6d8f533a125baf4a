//! Builds the fingerprint into the crate, so that nobody has to remember to change it.

mod fingerprint;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let root = Path::new("../..");
    for source in fingerprint::SOURCES.into_iter().chain([fingerprint::MANIFEST]) {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let value = fingerprint::compute(root, |path| fs::read_to_string(path))?;
    fs::write(Path::new(&out).join("fingerprint"), value.to_le_bytes())
}
