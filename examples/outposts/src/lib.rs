//! Outposts: send your units from outpost to outpost, and hold the most when time runs out.
//!
//! This library is the rules, which the window and the server share. They are an ordinary bevy_ggrs
//! game in integers. This file is all that the netcode asks for on top of that.

pub mod rules;

use bevy::prelude::*;
use kickback_bevy::{BevyGame, WorldGame};
use kickback_netcode::{Hex64, Seat, fingerprint};
use serde::{Deserialize, Serialize};

use crate::rules::{Order, Standing};

/// The game.
pub struct Outposts;

/// The game as the server, a request and the tests name it.
pub type OutpostsGame = WorldGame<Outposts>;

/// What a room's host chooses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The length of a match, unless one player is left before that.
    pub seconds: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { seconds: 180 }
    }
}

/// How many outposts each seat holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score(pub [u8; Outposts::SEATS]);

impl Score {
    /// The seat that holds more than any other, if there is one.
    pub fn leader(&self) -> Option<Seat> {
        let most = self.0.iter().max()?;
        let mut leaders = Seat::first(Outposts::SEATS).filter(|seat| self.0[seat.index()] == *most);
        leaders.next().filter(|_| leaders.next().is_none())
    }
}

impl BevyGame for Outposts {
    type Settings = Settings;
    type Input = Option<Order>;
    type Score = Score;
    type StandIn = ();

    const NAME: &str = "outposts";
    const FINGERPRINT: Hex64 = fingerprint(&[
        include_str!("lib.rs"),
        include_str!("rules/map.rs"),
        include_str!("rules/mod.rs"),
        include_str!("rules/seats.rs"),
        include_str!("rules/squads.rs"),
        include_str!("rules/stand_in.rs"),
        include_str!("rules/standing.rs"),
    ]);
    const TICKS_PER_SECOND: u32 = 30;
    const SEATS: usize = 16;

    fn rules(app: &mut App) {
        app.add_plugins(rules::plugin);
    }

    fn setup(world: &mut World, settings: &Settings, seed: u64) {
        rules::setup(world, settings, seed);
    }

    fn score(world: &World) -> Score {
        world.resource::<Standing>().score
    }

    fn is_over(world: &World) -> bool {
        world.resource::<Standing>().is_over()
    }

    /// An order is all one-shot: it is given once, and carried out once.
    fn with_press(_held: Option<Order>, press: Option<Order>) -> Option<Order> {
        press
    }

    fn accept(settings: Settings) -> Result<Settings, String> {
        match settings.seconds {
            10..=600 => Ok(settings),
            _ => Err("A match lasts from 10 to 600 seconds.".into()),
        }
    }
}
