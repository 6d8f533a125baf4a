//! Writes the folder that is served: every file but the page under a hashed name, and each with
//! compressed copies.

use std::{
    collections::BTreeMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result};
use brotli::enc::BrotliEncoderParams;
use flate2::{Compression, write::GzEncoder};

use crate::tools::Game;

const PAGE: &str = "index.html";
const WASM: &str = "game.wasm";
/// The largest window that browsers take, as a power of two.
const BROTLI_WINDOW: i32 = 24;
/// An example is smaller than this, and takes seconds.
const SLOW_TO_COMPRESS_BYTES: usize = 5 << 20;

/// Replaces what is in `dist`, and returns the size of the whole download with brotli.
pub fn write(sources: &Path, game: &Game, dist: &Path) -> Result<u64> {
    let mut texts = BTreeMap::from([("game.js".to_owned(), game.glue.clone())]);
    for entry in fs::read_dir(sources)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.extension().is_some_and(|kind| kind == "js" || kind == "svg" || kind == "html") {
            texts.insert(name.display().to_string(), fs::read_to_string(path)?);
        }
    }
    // The scripts name each other, so they share one hash. They are small.
    let (of_wasm, mut names) = (hash(&game.wasm), BTreeMap::new());
    let of_texts = hash(&(&texts, of_wasm));
    names.insert(WASM, hashed(WASM, of_wasm));
    names.extend(texts.keys().map(|name| (name.as_str(), hashed(name, of_texts))));
    names.insert(PAGE, PAGE.into());

    fs::create_dir_all(dist).with_context(|| format!("{} cannot be made", dist.display()))?;
    let mut bytes = store(dist, &names[WASM], &game.wasm)?;
    // The page comes last, so that a running server never names a file that is not there yet.
    let (page, scripts): (Vec<_>, Vec<_>) = texts.iter().partition(|text| text.0 == PAGE);
    for (name, text) in scripts.into_iter().chain(page) {
        let sized = text.replace("WASM_BYTES", &game.wasm.len().to_string());
        let linked = names.iter().fold(sized, |text, (plain, hashed)| {
            text.replace(&format!("\"./{plain}\""), &format!("\"./{hashed}\""))
        });
        bytes += store(dist, &names[name.as_str()], linked.as_bytes())?;
    }
    for entry in fs::read_dir(dist)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let name = name.display().to_string();
        if path.is_file() && !names.values().any(|current| name.starts_with(current)) {
            fs::remove_file(path)?;
        }
    }
    Ok(bytes)
}

fn hash(content: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

/// The form of name that the server lets browsers cache for ever.
fn hashed(name: &str, hash: u64) -> String {
    name.replacen('.', &format!("-{hash:016x}."), 1)
}

/// Returns the size with brotli. The plain file is written last: if it is there, so are its copies.
fn store(dist: &Path, name: &str, content: &[u8]) -> Result<u64> {
    let plain = dist.join(name);
    let [br, gz] = ["br", "gz"].map(|kind| plain.with_added_extension(kind));
    if !(br.is_file() && fs::read(&plain).is_ok_and(|stored| stored == content)) {
        if content.len() > SLOW_TO_COMPRESS_BYTES {
            eprintln!("Compressing the game, which takes about a minute");
        }
        let mut packed = Vec::new();
        let best = BrotliEncoderParams { quality: 11, lgwin: BROTLI_WINDOW, ..Default::default() };
        brotli::BrotliCompress(&mut &*content, &mut packed, &best)?;
        fs::write(&br, packed)?;
        // Browsers take brotli only over TLS and from localhost.
        let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
        gzip.write_all(content)?;
        fs::write(gz, gzip.finish()?)?;
        fs::write(plain, content)?;
    }
    Ok(br.metadata()?.len())
}
