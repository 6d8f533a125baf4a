//! Turns a [`View`] into a picture. It does not know whether it shows live play, a replay or the
//! backdrop of a menu.
//!
//! On every frame `camera` picks a viewpoint, `art` lists what stands where in a `DrawList`, and
//! `gpu` draws that. To change how the game looks, read `art` and leave `gpu` alone.

mod art;
mod camera;
mod gpu;
mod model;
mod picture;
mod quality;
mod reading;
mod rig;
mod shapes;
mod tags;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use kickback_protocol::Seat;
use kickback_sim::{Arena, SEAT_COUNT, View};

pub use art::palette::team_color;
use picture::DrawList;
pub use quality::{Graphics, Quality};
pub use rig::{CameraMode, Rig};

/// Spawns the one camera, which also draws the UI, and draws [`Shown`] on every frame.
pub fn plugin(app: &mut App) {
    app.init_resource::<Shown>().init_resource::<Rig>().init_resource::<Graphics>();
    app.add_plugins((gpu::plugin, art::plugin));
    app.add_systems(Startup, (quality::start_governor, tags::spawn));
    let begin = (quality::govern, begin_picture, camera::film, tags::place);
    app.add_systems(Update, begin.chain().in_set(Draw).before(art::Paint));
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
    pub names: [Option<String>; SEAT_COUNT],
    /// Whether other work fills the frame, so that its length says nothing about the graphics.
    pub busy: bool,
}

impl Shown {
    /// Whether the arena on screen is the table, which is played by pointing and not by steering.
    pub(crate) fn on_table(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.scene.arena == Arena::Table)
    }
}

fn begin_picture(
    mut picture: ResMut<DrawList>,
    shown: Res<Shown>,
    graphics: Res<Graphics>,
    governor: Res<quality::Governor>,
) {
    picture.clear();
    picture.quality = (graphics.draw && shown.view.is_some()).then(|| governor.level(&graphics));
}
