//! Calls a player back to a hidden tab. It gets no frames, so the page makes the sound.

use kickback_protocol::Hex64;
use kickback_visit::{Client, Stage};

use super::page;
use crate::sound::{Cue, Sound};

/// What a player waits for.
#[derive(Clone, Copy, Default)]
pub(super) struct Awaited {
    match_id: Option<Hex64>,
    players: usize,
}

impl Awaited {
    pub fn of(client: &Client) -> Awaited {
        Awaited {
            match_id: client.match_start().map(|game| game.match_id),
            players: client.lobby().map_or(0, |lobby| lobby.players.len()),
        }
    }
}

/// Changes the title and plays a sound, if a match has begun or a player has come since `before`.
pub(super) fn tell_news(before: Awaited, client: &Client, volume: f32) {
    let now = Awaited::of(client);
    let (news, sound) = if now.match_id.is_some() && now.match_id != before.match_id {
        ("The match has begun", Sound::Whistle)
    } else if now.players > before.players.max(1)
        && matches!(client.stage(), Stage::Lobby | Stage::Over(_))
    {
        ("A player has joined", Sound::Menu(Cue::Notice))
    } else {
        return;
    };
    page::call_back(news, &sound.samples(), Sound::RATE, volume);
}
