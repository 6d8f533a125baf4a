//! The framing and both kinds of body, in both directions. What decodes must survive a round trip.

#![no_main]

use std::fmt::Debug;

use kickback_protocol::{Codec, Message};
use kickback_sim::{ClientMessage, ServerMessage};

/// Where to cut into a body, how much to take out, and what to put in.
type Damage<'a> = (u8, u8, &'a [u8]);

/// Adds the right length, which a fuzzer would rarely keep by itself.
fn frame(tag_and_body: &[u8]) -> Vec<u8> {
    [&(tag_and_body.len().saturating_sub(1) as u32).to_le_bytes(), tag_and_body].concat()
}

fn read<M: Message + PartialEq + Debug>(bytes: &[u8], codec: Codec) -> Option<M> {
    let message = M::decode(bytes, codec).ok()?;
    for codec in [Codec::Json, Codec::Compact] {
        assert_eq!(M::decode(&message.encode(codec), codec).as_ref(), Ok(&message));
    }
    Some(message)
}

/// Nor would it find the field names, so JSON is also made by damaging a message that was found.
fn read_all<M: Message + PartialEq + Debug>(data: &[u8], (at, cut, patch): Damage) -> Option<M> {
    read::<M>(data, Codec::Compact);
    read::<M>(&frame(data), Codec::Json);
    let message: M = read(&frame(data), Codec::Compact)?;
    let mut json = message.encode(Codec::Json).split_off(4);
    let at = usize::from(at) % json.len();
    json.splice(at..json.len().min(at + usize::from(cut)), patch.iter().copied());
    read(&frame(&json), Codec::Json).or(Some(message))
}

libfuzzer_sys::fuzz_target!(|input: (Damage, &[u8])| {
    let (damage, data) = input;
    read_all::<ClientMessage>(data, damage);
    if let Some(ServerMessage::LogChunk(chunk)) = read_all(data, damage) {
        chunk.steps();
    }
});
