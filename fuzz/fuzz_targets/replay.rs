//! Replay files and desync reports: opening, playing and comparing them.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| kickback_replay::fuzz(file));
