//! Recording every match, listing the recordings, and playing them back.

mod goals;
mod library;
mod playback;
mod recording;
mod tape;

use bevy::prelude::*;

pub use goals::ListedGoal;
pub use library::{Contents, Entry, Library};
pub use playback::{Playback, SPEEDS};
pub use recording::Recordings;

use crate::schedule::UpdateSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Recordings>();
    app.add_systems(
        Update,
        (playback::take_opened, playback::advance).chain().in_set(UpdateSystems::Play),
    );
    // After the window has asked to close, so that the match's last seconds are kept too.
    app.add_systems(Last, recording::record.after(bevy::window::ExitSystems));
}
