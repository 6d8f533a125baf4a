//! What each sound is made of. The tunes are all in C, so that any two go together.

use super::{Cue, synth::*};

/// Everything that can be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    /// A character jumps.
    Jump,
    /// A character lands, or bumps into something.
    Thud,
    /// A character dashes.
    Whoosh,
    /// A kick hits the ball.
    Kick,
    /// The ball hits something.
    Bounce,
    /// A crate hits something.
    Knock,
    /// A ball on the table hits something.
    Click,
    /// A ball on the table goes in.
    Pocket,
    /// A goal on the pitch: horns and the crowd.
    Goal,
    /// A second of a countdown.
    Count,
    /// Play starts.
    Whistle,
    /// The golden goal starts.
    Alarm,
    /// The match ends well, or for a spectator.
    Victory,
    /// The match ends badly.
    Defeat,
    /// A menu's sound.
    Menu(Cue),
}

impl Sound {
    /// Samples a second.
    pub const RATE: u32 = RATE;

    /// Every sound, the menus' first.
    pub fn all() -> impl Iterator<Item = Sound> {
        use Sound::*;
        let menus = [Cue::Move, Cue::Confirm, Cue::Back, Cue::Notice, Cue::Error].map(Menu);
        let play = [Jump, Thud, Whoosh, Kick, Bounce, Knock, Click, Pocket, Goal];
        menus.into_iter().chain(play).chain([Count, Whistle, Alarm, Victory, Defeat])
    }

    /// Synthesises it, in mono.
    pub fn samples(self) -> Vec<f32> {
        let mix = Mix::default();
        let Mix(samples) = match self {
            Sound::Jump => mix.tone(swell(0.0, 0.2, 0.3), MARIMBA, [240.0, 760.0]),
            Sound::Thud => mix
                .tone(struck(0.0, 0.13, 0.4), MARIMBA, [170.0, 70.0])
                .noise(struck(0.0, 0.08, 0.12), [700.0, 300.0]),
            Sound::Whoosh => mix.noise(swell(0.0, 0.32, 0.3), [500.0, 3200.0]),
            Sound::Kick => mix
                .tone(struck(0.0, 0.24, 0.5), PURE, [210.0, 45.0])
                .tone(struck(0.0, 0.1, 0.2), MARIMBA, [520.0, 200.0])
                .noise(struck(0.0, 0.07, 0.25), [3000.0, 900.0]),
            Sound::Bounce => mix
                .tone(struck(0.0, 0.22, 0.45), MARIMBA, [190.0, 125.0])
                .noise(struck(0.0, 0.03, 0.12), [1500.0, 700.0]),
            Sound::Knock => mix
                .tone(
                    struck(0.0, 0.09, 0.25),
                    &[(1.0, 0.7), (1.7, 0.5), (2.9, 0.3)],
                    [330.0, 290.0],
                )
                .noise(struck(0.0, 0.05, 0.18), [1700.0, 900.0]),
            Sound::Click => mix
                .tone(struck(0.0, 0.04, 0.3), &[(1.0, 0.7), (1.6, 0.5)], [1900.0, 1750.0])
                .noise(struck(0.0, 0.015, 0.2), [4000.0, 3000.0]),
            Sound::Pocket => mix.tone(struck(0.0, 0.14, 0.3), PURE, [420.0, 130.0]).tune(
                struck(0.07, 0.4, 0.25),
                MARIMBA,
                0.07,
                &[16, 19, 24],
            ),
            Sound::Goal => fanfare(mix.tone(struck(0.0, 0.6, 0.35), PURE, [130.0, 35.0]), 0.0),
            Sound::Count => mix.tune(struck(0.0, 0.3, 0.4), MARIMBA, 0.0, &[12]),
            Sound::Whistle => blow(mix, 0.0, 0.45).tune(struck(0.0, 0.5, 0.3), MARIMBA, 0.0, &[24]),
            Sound::Alarm => mix.tune(held(0.0, 0.16, 0.28), BRASS, 0.18, &[7, 12, 7, 12, 19]),
            Sound::Victory => fanfare(full_time(mix), 1.1),
            Sound::Defeat => full_time(mix)
                .tune(held(1.1, 0.3, 0.25), BRASS, 0.34, &[-2, -3, -4])
                .tone(held(2.12, 0.9, 0.25), BRASS, [note(-5), note(-6)]),
            Sound::Menu(Cue::Move) => mix.tune(struck(0.0, 0.06, 0.14), MARIMBA, 0.0, &[19]),
            Sound::Menu(Cue::Confirm) => mix.tune(struck(0.0, 0.2, 0.24), MARIMBA, 0.06, &[12, 19]),
            Sound::Menu(Cue::Back) => mix.tune(struck(0.0, 0.16, 0.22), MARIMBA, 0.06, &[12, 7]),
            Sound::Menu(Cue::Notice) => {
                mix.tune(struck(0.0, 0.4, 0.22), MARIMBA, 0.09, &[16, 19, 24])
            }
            Sound::Menu(Cue::Error) => mix.tune(held(0.0, 0.11, 0.2), BRASS, 0.14, &[-5, -8]),
        };
        samples
    }
}

fn blow(mix: Mix, start: f32, length: f32) -> Mix {
    mix.tone(held(start, length, 0.13), WHISTLE, [2350.0, 2420.0])
        .noise(held(start, length, 0.02), [2400.0; 2])
}

fn full_time(mix: Mix) -> Mix {
    blow(blow(blow(mix, 0.0, 0.16), 0.24, 0.16), 0.48, 0.55)
}

/// Horns run up to a chord while the crowd roars.
fn fanfare(mix: Mix, start: f32) -> Mix {
    mix.tune(held(start, 0.11, 0.24), BRASS, 0.11, &[0, 4, 7])
        .tune(held(start + 0.33, 0.8, 0.14), BRASS, 0.0, &[4, 7, 12])
        .noise(swell(start, 2.6, 0.14), [850.0, 600.0])
        .noise(swell(start, 2.2, 0.06), [2000.0, 1500.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_and_neither_clips_nor_clicks() {
        for sound in Sound::all() {
            let samples = sound.samples();
            assert!(samples.iter().all(|sample| sample.abs() < 1.0), "{sound:?} clips");
            assert!(samples.iter().any(|sample| sample.abs() > 0.08), "{sound:?} is too quiet");
            let ends = [samples[0], samples[samples.len() - 1]];
            assert!(ends.iter().all(|sample| sample.abs() < 0.005), "{sound:?} clicks");
        }
    }
}
