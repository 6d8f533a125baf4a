//! Random inputs for any game, made by changing the bytes that an input has on the wire. So they
//! include what no honest client sends, but a stranger's could.

use kickback_protocol::{Game, GameExt};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// An input lasts this many ticks on average.
const TICKS_PER_CHANGE: u32 = 12;
/// A changed byte may not decode, as when it names an enum's variant.
const TRIES: usize = 32;
/// It may also call for more bytes than there were.
const SPARE_BYTES: usize = 64;

/// One player who does anything at any time.
pub struct RandomInputs<G: Game> {
    random: Pcg32,
    last: G::Input,
}

impl<G: Game> RandomInputs<G> {
    /// The same seed gives the same inputs.
    pub fn new(seed: u64) -> Self {
        RandomInputs { random: Pcg32::seed_from_u64(seed), last: G::Input::default() }
    }

    /// The input for the next tick: usually the last one held, and now and then a new one.
    pub fn for_tick(&mut self) -> G::Input {
        match self.random.random_ratio(1, TICKS_PER_CHANGE) {
            true => self.change(),
            false => G::held(self.last),
        }
    }

    /// A new input, with one part of the last one changed.
    pub fn change(&mut self) -> G::Input {
        let bytes = postcard::to_stdvec(&self.last).expect("an input is plain data");
        let place = self.random.random_range(0..bytes.len().max(1));
        // All tries change the same place, so that each variant of an enum is about as likely.
        let changed = (0..TRIES).find_map(|_| {
            let mut bytes = bytes.clone();
            bytes.extend((0..SPARE_BYTES).map(|_| self.byte()));
            bytes[place] = self.byte();
            postcard::from_bytes(&bytes).ok()
        });
        self.last = changed.unwrap_or(self.last);
        self.last
    }

    /// Often a small one, since those are all that booleans and enums take.
    fn byte(&mut self) -> u8 {
        let largest = [3, 15, u8::MAX, u8::MAX][self.random.random_range(0..4)];
        self.random.random_range(0..=largest)
    }
}
