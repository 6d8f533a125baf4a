//! From keys, mouse, gamepad and fingers to the match's input and the camera.

mod camera;
mod capture;
mod hands;
mod held;
mod player;
mod press;
mod touch;

use bevy::prelude::*;

pub use camera::Vantage;
pub(crate) use capture::Capture;
pub use hands::Hands;
pub use player::Intent;
use touch::Fingers;

use crate::{schedule::UpdateSystems, session::Session};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Hands>().init_resource::<Vantage>().add_message::<Intent>();
    app.init_resource::<Fingers>().init_resource::<Capture>();
    let send = send.run_if(resource_exists::<Session>);
    let systems = (hands::assign, touch::track, capture::capture, camera::turn, camera::switch);
    app.add_systems(Update, (systems, player::intend, send).chain().in_set(UpdateSystems::Play));
    app.add_systems(Update, touch::draw.in_set(UpdateSystems::Describe));
}

fn send(session: Res<Session>, mut intents: MessageReader<Intent>) {
    session.connection.with(|client| intents.read().for_each(|intent| client.input(intent.0)));
}
