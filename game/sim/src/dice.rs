//! Seeded random numbers that are part of the world's state.

use rand_pcg::{Pcg32, rand_core::Rng};
use serde::{Serialize, Serializer};

/// What a generator is for. Each use of one seed gets a sequence of its own.
pub enum Stream {
    Arena,
    Rules,
    Fault,
    Bot(u8),
}

#[derive(Clone, Debug)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64, stream: Stream) -> Dice {
        let stream = match stream {
            Stream::Arena => 0,
            Stream::Rules => 1,
            Stream::Fault => 2,
            Stream::Bot(seat) => 3 + u64::from(seat),
        };
        // People pick small seeds, and PCG's first numbers from neighbouring seeds are alike.
        let state = xxhash_rust::xxh3::xxh3_64_with_seed(&seed.to_le_bytes(), stream);
        Dice(Pcg32::new(state, stream))
    }

    /// A number from `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.0.next_u32() as i32 as f32 / i32::MAX as f32 * limit
    }

    /// A whole number below `end`. It is drawn as a `u32`, because `usize` differs in width.
    pub fn below(&mut self, end: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(end)) >> 32) as u32
    }
}

/// For the hash: the next 64 bits stand for the state.
impl Serialize for Dice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0.clone().next_u64())
    }
}
