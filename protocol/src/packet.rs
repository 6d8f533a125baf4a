//! The one packet that peers exchange: the sender's unacknowledged inputs.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, MAX_PACKET, Seal, Span, Tick};

/// What a peer sends each other peer on every tick. Any one that arrives makes up for all before it.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packet<G: Game> {
    /// The match and epoch: the low 24 bits of the epoch's number, which starts from the match's id.
    pub epoch: [u8; 3],
    /// Whether the sender hears the receiver on their direct link.
    pub hears_direct: bool,
    /// How many ticks the sender is past the receiver's last input, for levelling their clocks.
    pub depth: i8,
    /// The first of the receiver's inputs that the sender lacks.
    pub ack: Tick,
    /// The sender's inputs, from the first that the receiver has not acknowledged.
    pub inputs: Span<G>,
    /// Over the sender's inputs of this epoch, up to the last one in this packet.
    pub seal: Seal,
}

impl<G: Game> Packet<G> {
    /// The most inputs in a packet.
    pub const MAX_TICKS: u32 = 96;

    /// What packets of `epoch` carry to name it.
    pub fn tag(epoch: u32) -> [u8; 3] {
        let [tag @ .., _] = epoch.to_le_bytes();
        tag
    }

    /// Leaves out the last inputs of `span`, if they would make a packet longer than [`MAX_PACKET`].
    /// The next packets bring them, once the first are acknowledged.
    pub fn fit(span: &mut Span<G>) {
        /// The other fields, at their longest.
        const HEADER_BYTES: usize = 20;
        let mut bytes = HEADER_BYTES;
        let fitting = span.runs.iter().take_while(|run| {
            bytes += postcard::experimental::serialized_size(run).expect("an input is plain data");
            bytes <= MAX_PACKET
        });
        span.runs.truncate(fitting.count());
    }

    /// The packet's bytes.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a packet is plain data")
    }

    /// Reads a packet from anyone.
    pub fn decode(bytes: &[u8]) -> Option<Packet<G>> {
        let (packet, rest) =
            postcard::take_from_bytes(bytes.get(..MAX_PACKET).unwrap_or(bytes)).ok()?;
        (rest.is_empty() && bytes.len() <= MAX_PACKET).then_some(packet)
    }
}
