//! The one packet that peers exchange: the sender's unacknowledged inputs.

use serde::{Deserialize, Serialize};

use crate::{MAX_PACKET, Seal, Span, Tick};

/// What a peer sends each other peer on every tick. Any one that arrives makes up for all before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    /// The match and epoch: the low 24 bits of the epoch's number, which starts from the match's id.
    pub epoch: [u8; 3],
    /// Whether the sender hears the receiver on their direct link.
    pub hears_direct: bool,
    /// How many ticks the sender is past the receiver's last input, for levelling their clocks.
    pub depth: i8,
    /// The first of the receiver's inputs that the sender lacks.
    pub ack: Tick,
    /// The sender's inputs, from the first that the receiver has not acknowledged.
    pub inputs: Span,
    /// Over the sender's inputs of this epoch, up to the last one in this packet.
    pub seal: Seal,
}

impl Packet {
    /// The most inputs in a packet, so that it fits [`MAX_PACKET`] even if each tick differs.
    pub const MAX_TICKS: u32 = 96;

    /// What packets of `epoch` carry to name it.
    pub fn tag(epoch: u32) -> [u8; 3] {
        let [tag @ .., _] = epoch.to_le_bytes();
        tag
    }

    /// The packet's bytes.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a packet is plain data")
    }

    /// Reads a packet from anyone.
    pub fn decode(bytes: &[u8]) -> Option<Packet> {
        let (packet, rest) =
            postcard::take_from_bytes(bytes.get(..MAX_PACKET).unwrap_or(bytes)).ok()?;
        (rest.is_empty() && bytes.len() <= MAX_PACKET).then_some(packet)
    }
}
