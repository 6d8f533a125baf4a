//! What the player has set, kept between runs as versioned JSON.

mod keycaps;
mod keys;
mod sharing;

use bevy::prelude::*;
use kickback_protocol::Name;
use kickback_sim::RoomOptions;
use serde::{Deserialize, Serialize};

pub(crate) use keycaps::KeyCaps;
pub use keys::{Action, Bindings};

use self::sharing::Sharing;
use crate::{
    names,
    platform::{self, Host, Platform},
    scene::{Graphics, Quality},
    schedule::UpdateSystems,
    sound::Volume,
    toasts::Toasts,
};

/// Raised only when an older release would misread the file. New fields get a default instead.
const VERSION: u64 = 1;
/// The slowest and the fastest turn of the camera, as a multiple of the usual.
pub(crate) const SENSITIVITY: std::ops::RangeInclusive<f32> = 0.2..=3.0;

/// What the player has set.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    version: u64,
    /// The name that others see.
    pub name: Name,
    /// From 0 to 1.
    pub volume: f32,
    /// How fast the camera turns, as a multiple of the usual.
    pub sensitivity: f32,
    /// Whether pushing up looks down.
    pub invert: bool,
    /// Whether the camera keeps the ball ahead by itself.
    pub ball_camera: bool,
    /// With none, it follows the frame rate.
    pub quality: Option<Quality>,
    /// The keys.
    pub keys: Bindings,
    /// Whether a match has shown the controls.
    pub knows_controls: bool,
    /// The last practice match.
    pub practice: Practice,
    /// What a later release has added, which this one passes on.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

/// What is chosen for a match against bots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Practice {
    /// The room's.
    pub options: RoomOptions,
    /// Whether one opponent plays over an emulated network.
    pub net_rival: bool,
}

impl Default for Practice {
    fn default() -> Practice {
        Practice { options: RoomOptions { bots: 3, ..default() }, net_rival: false }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            version: VERSION,
            name: names::generate(platform::entropy()),
            volume: Volume::default().0,
            sensitivity: 1.0,
            invert: false,
            ball_camera: false,
            quality: None,
            keys: Bindings::default(),
            knows_controls: false,
            practice: Practice::default(),
            unknown: default(),
        }
    }
}

impl Settings {
    /// Reads a stored file, or says what is wrong with it. `name` is for a file that has none.
    fn parse(stored: &[u8], name: &Name) -> Result<Settings, &'static str> {
        #[derive(Deserialize)]
        struct Outline {
            version: u64,
            name: Option<serde::de::IgnoredAny>,
        }
        // Some editors put a byte order mark first.
        let json = stored.strip_prefix("\u{feff}".as_bytes()).unwrap_or(stored);
        let damaged = |_| "are damaged";
        let outline: Outline = serde_json::from_slice(json).map_err(damaged)?;
        if outline.version > VERSION {
            return Err("come from a newer version of the game");
        }
        let mut read: Settings = serde_json::from_slice(json).map_err(damaged)?;
        if outline.name.is_none() {
            read.name.clone_from(name);
        }
        let sensitivity = read.sensitivity.clamp(*SENSITIVITY.start(), *SENSITIVITY.end());
        let practice = Practice {
            options: read.practice.options.accept().unwrap_or_default(),
            ..read.practice
        };
        Ok(Settings { volume: read.volume.clamp(0.0, 1.0), sensitivity, practice, ..read })
    }
}

/// How the stored settings stand at the start.
enum Stored {
    /// They may be replaced, and are these if there are any.
    Ours(Option<Settings>),
    /// They could be neither read nor moved, so they are left alone.
    Untouchable,
}

pub(crate) fn plugin(app: &mut App) {
    let (stored, trouble) = load(&***app.world().resource::<Platform>());
    if let Some(trouble) = trouble {
        app.world_mut().resource_mut::<Toasts>().trouble(trouble);
    }
    let settings = match stored {
        Stored::Ours(settings) => {
            let settings = settings.unwrap_or_default();
            app.insert_resource(Sharing::new(settings.clone()));
            settings
        }
        Stored::Untouchable => Settings::default(),
    };
    app.insert_resource(settings).init_resource::<KeyCaps>();
    app.add_systems(Update, (keycaps::learn, apply).in_set(UpdateSystems::Play));
    app.add_systems(Last, sharing::exchange.after(bevy::window::ExitSystems));
}

fn load(host: &dyn Host) -> (Stored, Option<String>) {
    let unusable = |error| {
        let trouble = format!("Your settings cannot be read, so changes will not be kept: {error}");
        (Stored::Untouchable, Some(trouble))
    };
    let parse = |stored: Vec<u8>| Settings::parse(&stored, &Settings::default().name);
    match host.read_settings().map(|stored| stored.map(parse).transpose()) {
        Ok(Ok(settings)) => (Stored::Ours(settings), None),
        Ok(Err(fault)) => host.set_settings_aside().map_or_else(unusable, |place| {
            let trouble = format!("Your settings {fault}. They were set aside as {place}.");
            (Stored::Ours(None), Some(trouble))
        }),
        Err(error) => unusable(error),
    }
}

fn apply(settings: Res<Settings>, mut volume: ResMut<Volume>, mut graphics: ResMut<Graphics>) {
    volume.set_if_neq(Volume(settings.volume));
    let draw = graphics.draw;
    graphics.set_if_neq(Graphics { quality: settings.quality, draw });
}
