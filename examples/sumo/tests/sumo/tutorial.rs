//! `docs/your-own-game.md` is true: its files are those in `tutorial/`, which are compiled here, and
//! whose tests run here. As doctests they could not see each other.

use std::{fs, path::Path};

#[expect(missing_docs, reason = "the tutorial's text explains them")]
#[path = "../../tutorial/src/lib.rs"]
pub mod library;
#[path = "../../tutorial/tests/netcode.rs"]
mod netcode;
#[expect(dead_code, reason = "nothing calls its `main`")]
#[path = "../../tutorial/src/bin/play.rs"]
mod play;
#[expect(dead_code, reason = "nothing calls its `main`")]
#[path = "../../tutorial/src/bin/server.rs"]
mod server;

#[test]
fn every_file_in_the_tutorial_is_the_one_that_is_compiled() {
    // Read when run, not when compiled: checkouts may share a target folder.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap();
    let read = |path: &str| {
        fs::read_to_string(Path::new(&package).join(path)).expect(path).replace("\r\n", "\n")
    };
    let page = read("../../docs/your-own-game.md");
    // Text and code take turns, and the text before a file ends with its name.
    let parts = Vec::from_iter(page.split("```"));
    let mut compared = 0;
    for [text, block] in parts.as_chunks().0 {
        if let Some(("rust" | "html", code)) = block.split_once('\n') {
            let name = text.rsplit('`').nth(1).expect("a file's name");
            assert_eq!(code, read(&format!("tutorial/{name}")), "{name}");
            compared += 1;
        }
    }
    assert_eq!(compared, 8);
}
