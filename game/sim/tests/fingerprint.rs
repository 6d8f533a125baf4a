//! The fingerprint covers what two builds must agree on, and nothing else.

#![cfg(not(target_family = "wasm"))]

#[path = "../fingerprint.rs"]
mod fingerprint;

use std::{fs, path::Path};

use kickback_sim::FINGERPRINT;

/// Whether the fingerprint changes when `line` is added to `file`.
fn notices(file: &str, line: &str) -> bool {
    // Tests run in their package's folder.
    let root = Path::new("../..");
    assert!(root.join(file).is_file(), "there is no {file}");
    let read = |path: &Path| {
        let text = fs::read_to_string(path)?;
        Ok(if path.ends_with(file) { text + line } else { text })
    };
    fingerprint::compute(root, read).unwrap() != FINGERPRINT.0
}

#[test]
fn the_rules_and_the_wire_format_count() {
    for file in [
        "game/sim/src/tuning.rs",
        "protocol/src/ids.rs",
        "protocol/src/packet.rs",
        "protocol/src/messages/lockstep.rs",
    ] {
        assert!(notices(file, "const CHANGE: u8 = 1;\n"), "{file}");
    }
    assert!(notices("game/sim/Cargo.toml", "solver = \"=1.0.0\"\n"));
}

#[test]
fn drawing_tests_and_comments_do_not() {
    for file in ["game/sim/src/blend.rs", "game/sim/src/world/tests.rs", "protocol/src/text.rs"] {
        assert!(!notices(file, "const CHANGE: u8 = 1;\n"), "{file}");
    }
    assert!(!notices("game/sim/src/tuning.rs", "\r\n  // A remark.\r\n"));
}
