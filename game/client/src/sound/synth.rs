//! A tiny synthesiser: gliding tones and filtered noise, laid over each other.

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Samples a second.
pub const RATE: u32 = 32_000;

/// The partials of a tone, as multiples of its pitch with their loudness.
pub type Timbre = &'static [(f32, f32)];

pub const PURE: Timbre = &[(1.0, 1.0)];
pub const MARIMBA: Timbre = &[(1.0, 0.8), (2.0, 0.12), (4.0, 0.14)];
pub const BRASS: Timbre = &[(1.0, 0.45), (2.0, 0.3), (3.0, 0.2), (4.0, 0.12), (5.0, 0.07)];
/// Two partials close together beat like the pea in a whistle.
pub const WHISTLE: Timbre = &[(1.0, 0.6), (1.014, 0.4)];

/// When a layer sounds and how loud. Every layer starts and ends in silence, so none clicks.
#[derive(Clone, Copy)]
pub struct Envelope {
    /// In seconds.
    start: f32,
    attack: f32,
    length: f32,
    gain: f32,
    held: bool,
}

/// At once loud, then dying away.
pub fn struck(start: f32, length: f32, gain: f32) -> Envelope {
    Envelope { start, attack: 0.002, length, gain, held: false }
}

/// Loud until near its end.
pub fn held(start: f32, length: f32, gain: f32) -> Envelope {
    Envelope { start, attack: 0.012, length, gain, held: true }
}

/// Rising for a quarter of its length, then dying away.
pub fn swell(start: f32, length: f32, gain: f32) -> Envelope {
    Envelope { start, attack: length / 4.0, length, gain, held: false }
}

/// The pitch in hertz that is this many semitones above middle C.
pub fn note(semitones: i8) -> f32 {
    261.63 * (f32::from(semitones) / 12.0).exp2()
}

/// Mono samples at [`RATE`].
#[derive(Default)]
pub struct Mix(pub Vec<f32>);

impl Mix {
    /// Adds a tone that glides between two pitches, in hertz.
    pub fn tone(self, envelope: Envelope, timbre: Timbre, glide: [f32; 2]) -> Mix {
        let mut phase = 0.0;
        self.layer(envelope, glide, |hertz| {
            phase += hertz / RATE as f32;
            timbre.iter().map(|(times, gain)| (phase * times * TAU).sin() * gain).sum()
        })
    }

    /// Adds notes, one every `beat` seconds from the envelope's start.
    pub fn tune(self, envelope: Envelope, timbre: Timbre, beat: f32, semitones: &[i8]) -> Mix {
        semitones.iter().enumerate().fold(self, |mix, (index, &semitones)| {
            let start = envelope.start + index as f32 * beat;
            mix.tone(Envelope { start, ..envelope }, timbre, [note(semitones); 2])
        })
    }

    /// Adds noise in a band whose middle glides between two pitches, of at most 4,000 hertz.
    pub fn noise(self, envelope: Envelope, glide: [f32; 2]) -> Mix {
        let mut dice = Pcg32::seed_from_u64(self.0.len() as u64);
        // A state-variable filter.
        let (mut low, mut band) = (0.0, 0.0);
        self.layer(envelope, glide, |hertz| {
            let rate = 2.0 * PI * hertz / RATE as f32;
            low += rate * band;
            band += rate * (dice.random_range(-1.0..1.0) - low - band);
            // A higher band is wider, and would be louder.
            band * 0.7 / rate.sqrt()
        })
    }

    fn layer(
        mut self,
        envelope: Envelope,
        glide: [f32; 2],
        mut wave: impl FnMut(f32) -> f32,
    ) -> Mix {
        let [start, attack, length] = [envelope.start, envelope.attack, envelope.length]
            .map(|it| (it * RATE as f32) as usize);
        self.0.resize(self.0.len().max(start + length), 0.0);
        let (mut hertz, step) = (glide[0], (glide[1] / glide[0]).powf(1.0 / length as f32));
        for (index, sample) in self.0[start..start + length].iter_mut().enumerate() {
            let rise = index as f32 / attack as f32;
            let left = (length - index) as f32 / (length - attack) as f32;
            let fall = if envelope.held { (left * 5.0).min(1.0) } else { left.powi(3) };
            *sample += wave(hertz) * rise.min(fall) * envelope.gain;
            hertz *= step;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_a_above_middle_c_has_440_cycles_a_second() {
        let Mix(samples) = Mix::default().tune(held(0.0, 1.0, 1.0), PURE, 0.0, &[9]);
        let cycles = samples.windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count();
        assert!(cycles.abs_diff(440) <= 1, "{cycles}");
    }
}
