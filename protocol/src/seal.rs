//! Lets the room tell a rollback player's inputs from forged ones when another peer hands them in.
//!
//! A player who drops out, or whose socket stalls, has sent their peers inputs that the room lacks.
//! The peers have played on those, so the room logs them. But a peer could as well invent a losing
//! move. So each packet carries a message authentication code, keyed by the secret that its sender
//! shares with the room. Peers cannot check it or make it; they only pass it on.

use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::Secret;

/// A player's mark on their inputs. 32 bits are enough, since a forger gets one guess an epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal(pub [u8; 4]);

/// Makes the seals of one player in one epoch.
#[derive(Clone)]
pub struct Sealer(SipHasher13);

impl Sealer {
    /// A sealer that has seen no input yet.
    pub fn new([first, second]: Secret, epoch: u32) -> Sealer {
        let mut hasher = SipHasher13::new_with_keys(first.0, second.0);
        hasher.write(&epoch.to_le_bytes());
        Sealer(hasher)
    }

    /// Takes the epoch's next input, and returns the seal over all of them so far.
    pub fn push(&mut self, input: &impl Serialize) -> Seal {
        self.0.write(&postcard::to_stdvec(input).expect("an input is plain data"));
        Seal((self.0.finish() as u32).to_le_bytes())
    }
}
