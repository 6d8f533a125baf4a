//! The reader's entry point for fuzzers and property tests.

use kickback_protocol::Tick;

use crate::{
    Replay,
    format::{
        self,
        v1::{Block, Packed},
    },
};

/// Opens, plays and compares `data`, and panics if what comes out could trip a viewer.
///
/// Checksums and compression would turn away nearly every mutation of a file. So if `data` begins
/// with a whole file, what follows that is applied to its unpacked parts, as three bytes for a
/// place and one for a value, and the result is sealed again and read too.
pub fn fuzz(data: &[u8]) {
    exercise(data);
    if let Some(resealed) = reseal(data) {
        exercise(&resealed);
    }
}

fn reseal(data: &[u8]) -> Option<Vec<u8>> {
    let (mut rest, mut blocks) = (format::after_preamble(data).ok()?, Vec::new());
    while !matches!(blocks.last(), Some(Block::End(_))) {
        blocks.push(Block::take_from(&mut rest).ok()??);
    }
    let parts = blocks.iter_mut().flat_map(|block| match block {
        Block::Header(part) | Block::Exact(_, part) => [Some(part), None],
        Block::Segment(part, frames) => [Some(part), frames.as_mut()],
        Block::End(_) => [None, None],
    });
    let mut parts: Vec<_> = parts.flatten().map(|part| (part.inflate().ok(), part)).collect();
    let count = parts.len();
    for &[part, low, high, value] in rest.as_chunks().0 {
        let bytes = parts.get_mut(usize::from(part).checked_rem(count)?)?.0.as_mut()?;
        let place = usize::from(u16::from_le_bytes([low, high])).checked_rem(bytes.len())?;
        bytes[place] = value;
    }
    for (bytes, part) in parts {
        *part = Packed::from_encoded(&bytes?);
    }
    let mut file = format::preamble();
    blocks.iter().for_each(|block| block.append_to(&mut file));
    Some(file)
}

fn exercise(file: &[u8]) {
    let (Ok(mut replay), Ok(mut copy)) = (Replay::from_bytes(file), Replay::from_bytes(file))
    else {
        return;
    };
    if let Ok(comparison) = replay.diff(&mut copy) {
        assert_eq!(comparison.mismatch, None, "a file differs from itself");
    }
    if let Ok(goals) = replay.goals() {
        assert!(goals.iter().all(|scored| !(scored.bot && scored.name.is_some())));
    }
    for tick in Tick(0).until(replay.info().ticks + 2).step_by(13) {
        let Ok(view) = replay.view(tick.0 as f32 + 0.5) else { continue };
        assert_eq!(view.bodies.len(), view.scene.moving.len());
        assert!(view.characters.iter().all(|character| character.body < view.bodies.len()));
        assert!(view.bodies.iter().flat_map(|body| body.numbers()).all(f32::is_finite));
    }
}
