//! Recording every match, and playing recordings back.

mod playback;
mod recording;

use bevy::prelude::*;

pub use playback::{Playback, SPEEDS};
pub(crate) use recording::Recordings;

use crate::Frame;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Recordings>();
    app.add_systems(
        Update,
        (recording::record, playback::take_opened, playback::advance).chain().in_set(Frame::Play),
    );
}
