//! Hands sounds to Bevy's audio.

use std::{sync::Arc, time::Duration};

use bevy::{
    audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source},
    platform::collections::HashMap,
    prelude::*,
};

use super::{Play, Sound, Volume};

/// Sounds never end without a device, or in a browser before the first click. This bounds them.
const MAX_VOICES: usize = 24;
const STEREO: ChannelCount = ChannelCount::new(2).unwrap();
const RATE: SampleRate = SampleRate::new(Sound::RATE).unwrap();

pub fn plugin(app: &mut App) {
    if app.is_plugin_added::<bevy::audio::AudioPlugin>() {
        app.add_audio_source::<Voice>().add_systems(Update, play.after(super::listener::listen));
    }
}

/// One playing of a sound.
#[derive(Asset, TypePath, Clone)]
struct Voice {
    samples: Arc<[f32]>,
    gains: [f32; 2],
    /// Counts the samples of both ears.
    played: usize,
}

fn play(
    mut made: Local<HashMap<Sound, Arc<[f32]>>>,
    mut plays: MessageReader<Play>,
    mut voices: ResMut<Assets<Voice>>,
    mut commands: Commands,
    playing: Query<(), With<AudioPlayer<Voice>>>,
    volume: Res<Volume>,
) {
    // One a frame from the start, so that neither the menu nor the first goal waits for them.
    if let Some(sound) = Sound::all().find(|sound| !made.contains_key(sound)) {
        made.insert(sound, sound.samples().into());
    }
    let loudness = volume.gain();
    let mut room = if loudness > 0.0 { MAX_VOICES.saturating_sub(playing.count()) } else { 0 };
    for play in plays.read() {
        let Some(samples) = made.get(&play.sound).filter(|_| room > 0).cloned() else { continue };
        room -= 1;
        let voice = Voice { samples, gains: play.gains.map(|gain| gain * loudness), played: 0 };
        commands.spawn((
            AudioPlayer(voices.add(voice)),
            PlaybackSettings::DESPAWN.with_speed(play.speed),
        ));
    }
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample = self.samples.get(self.played / 2)? * self.gains[self.played % 2];
        self.played += 1;
        Some(sample)
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Voice {
    type Decoder = Voice;

    fn decoder(&self) -> Voice {
        self.clone()
    }
}
