//! What a Bevy game tells the plugin about itself, and what its rules are given for each tick.

use std::time::Duration;

use bevy::prelude::*;
use kickback_netcode::{Event, GameExt, Hex64, Seat, protocol::Data};

use crate::WorldGame;

/// A deterministic game whose state is `Rollback` entities and rollback resources.
///
/// Implement it for a unit struct. The types, constants and defaults are those of
/// [`Game`](kickback_netcode::Game), which explains them.
pub trait BevyGame: Sized + 'static {
    /// What a room's host chooses: a struct with named fields, or `()`.
    type Settings: Data;
    /// What one player does in one tick. Any value can arrive.
    type Input: Data + Copy + Eq;
    /// How the match stands, and in the end its outcome.
    type Score: Data + Copy + Eq;
    /// What the log says about a seat whose player is absent. Often `()`.
    type StandIn: Data + Copy + Eq;

    /// One lower-case word.
    const NAME: &str;
    /// Changes whenever the rules do.
    const FINGERPRINT: Hex64;
    /// How often `GgrsSchedule` runs in a second. It takes the place of `RollbackFrameRate`.
    const TICKS_PER_SECOND: u32 = 60;
    /// The most players.
    const SEATS: usize = 8;
    /// The teams' names, or none if all play for themselves.
    const TEAMS: &[&str] = &[];
    /// A match ends after this long, whatever the game says.
    const LONGEST_MATCH: Duration = Duration::from_secs(600);
    /// Whether `GgrsSchedule` runs on for a moment after the match is over.
    const STEPS_WHEN_OVER: bool = false;
    /// Whether the rules obey [`Event::Restart`].
    const RESTARTS: bool = false;

    /// Says what is rolled back and [hashed](crate::HashApp), and adds systems to `GgrsSchedule`.
    ///
    /// A server calls this too, on an `App` without Bevy's plugins. So nothing here may need a
    /// window, assets or `Startup`.
    fn rules(app: &mut App);

    /// Makes the state at tick 0, with every seat free.
    ///
    /// It finds no `Rollback` entity, and each hashed resource as [`rules`](BevyGame::rules) left
    /// it. Any other resource may hold what an earlier match put there, and must be set here.
    fn setup(world: &mut World, settings: &Self::Settings, seed: u64);

    /// How the match stands now. It is called after every tick.
    fn score(world: &World) -> Self::Score;

    /// Whether the match has ended. Once true, it stays true.
    fn is_over(world: &World) -> bool;

    /// The held part of `held`, with the one-shot part of `press`.
    fn with_press(held: Self::Input, press: Self::Input) -> Self::Input {
        let _ = press;
        held
    }

    /// Checks settings that came from a stranger.
    fn accept(settings: Self::Settings) -> Result<Self::Settings, String> {
        Ok(settings)
    }

    /// The settings of a quick match.
    fn compromise(first: &Self::Settings, second: &Self::Settings) -> Self::Settings {
        if first == second { first.clone() } else { Self::Settings::default() }
    }

    /// Who stands in for absent players under these settings.
    fn stand_in(settings: &Self::Settings) -> Self::StandIn {
        let _ = settings;
        Self::StandIn::default()
    }

    /// The game's own match clock, which a restart goes on from.
    fn clock(world: &World) -> u32 {
        let _ = world;
        0
    }
}

/// The entry of the log that `GgrsSchedule` is running. It takes the place of `PlayerInputs`.
#[derive(Resource)]
pub struct SeatInputs<G: BevyGame> {
    /// Who has come or gone. Apply these before the inputs.
    pub events: Vec<Event<WorldGame<G>>>,
    /// One for each seat, in order. It is the default unless a player controls the seat.
    pub inputs: Vec<G::Input>,
}

impl<G: BevyGame> SeatInputs<G> {
    /// Each seat with its input.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, G::Input)> {
        WorldGame::<G>::seats().zip(self.inputs.iter().copied())
    }
}
