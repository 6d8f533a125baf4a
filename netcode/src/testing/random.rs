//! Random inputs for any game, made by changing the bytes that an input has on the wire. So they
//! include what no honest client sends, but a stranger's could.

use kickback_protocol::Game;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// A part of what is held changes this many ticks apart on average...
const TICKS_PER_CHANGE: u32 = 12;
/// ...and a press comes this many apart.
const TICKS_PER_PRESS: u32 = 12;
/// Presses are short, so each differs from the last in this many places.
const CHANGES_PER_PRESS: usize = 4;
/// A changed byte may not decode, as when it names an enum's variant.
const TRIES: usize = 32;
/// It may also call for more bytes than there were.
const SPARE_BYTES: usize = 64;

/// One player who does anything at any time.
pub struct RandomInputs<G: Game> {
    random: Pcg32,
    held: G::Input,
    press: G::Input,
}

impl<G: Game> RandomInputs<G> {
    /// The same seed gives the same inputs.
    pub fn new(seed: u64) -> Self {
        let (held, press) = Default::default();
        RandomInputs { random: Pcg32::seed_from_u64(seed), held, press }
    }

    /// The input for the next tick: usually the last one held, and now and then a change or a press.
    pub fn for_tick(&mut self) -> G::Input {
        if self.random.random_ratio(1, TICKS_PER_CHANGE) {
            self.next_held();
        }
        let presses = self.random.random_ratio(1, TICKS_PER_PRESS);
        G::with_press(self.held, if presses { self.next_press() } else { G::Input::default() })
    }

    pub(super) fn next_held(&mut self) -> G::Input {
        self.held = self.changed(self.held);
        self.held
    }

    pub(super) fn next_press(&mut self) -> G::Input {
        self.press = (0..CHANGES_PER_PRESS).fold(self.press, |press, _| self.changed(press));
        self.press
    }

    /// `input` with one of its bytes changed.
    fn changed(&mut self, input: G::Input) -> G::Input {
        let bytes = postcard::to_stdvec(&input).expect("an input is plain data");
        let place = self.random.random_range(0..bytes.len().max(1));
        // All tries change the same place, so that each variant of an enum is about as likely.
        let changed = (0..TRIES).find_map(|_| {
            let mut bytes = bytes.clone();
            bytes.extend((0..SPARE_BYTES).map(|_| self.byte()));
            bytes[place] = self.byte();
            postcard::from_bytes(&bytes).ok()
        });
        changed.unwrap_or(input)
    }

    /// Often a small one, since those are all that booleans and enums take.
    fn byte(&mut self) -> u8 {
        let largest = [3, 15, u8::MAX, u8::MAX][self.random.random_range(0..4)];
        self.random.random_range(0..=largest)
    }
}
