//! Turns a [`View`] into a picture. It does not know whether it shows live play, a replay or the
//! backdrop of a menu.

mod rig;

use bevy::prelude::*;
use kickback_protocol::{MAX_SEATS, Seat, Team};
use kickback_sim::View;
use serde::{Deserialize, Serialize};

pub use rig::{CameraMode, Rig};

/// Spawns the one camera, which also draws the UI, and draws [`Shown`] on every frame.
pub fn plugin(app: &mut App) {
    app.init_resource::<Shown>().init_resource::<Rig>().init_resource::<Graphics>();
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn(Camera2d);
    });
}

/// The systems in `Update` that read [`Shown`], [`Rig`] and [`Graphics`]. Fill those before it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw;

/// What to draw on this frame.
#[derive(Resource, Clone, Debug, Default)]
pub struct Shown {
    /// The world, already interpolated. Its effects are played on every frame that they are here.
    pub view: Option<View>,
    /// Whom the camera follows; with nobody, it follows the ball.
    pub focus: Option<Seat>,
    /// The seat played at this screen, which gets the aim and cooldown marks.
    pub mine: Option<Seat>,
    /// The name tags, by seat.
    pub names: [Option<String>; MAX_SEATS],
}

/// How much drawing to do.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graphics {
    /// The player's choice. With none, quality drops by itself when frames are slow.
    pub quality: Option<Quality>,
    /// Whether to draw the 3D scene at all.
    pub draw: bool,
}

impl Default for Graphics {
    fn default() -> Graphics {
        Graphics { quality: None, draw: true }
    }
}

/// A level of graphics quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// For software rendering and old phones.
    Low,
    /// Real shadows.
    Medium,
    /// Full resolution, smooth edges and finer shadows.
    High,
}

/// A team's colour. Blue and orange stay apart under every common kind of colour blindness.
pub const fn team_color(team: Team) -> Color {
    match team {
        Team::Blue => Color::srgb(0.16, 0.52, 1.0),
        Team::Orange => Color::srgb(1.0, 0.55, 0.12),
    }
}
