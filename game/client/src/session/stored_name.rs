//! A window goes by the stored name, until it is given one of its own.

use bevy::prelude::*;
use kickback_protocol::Name;

use super::{Choices, Session};
use crate::settings::Settings;

/// Follows a name that was typed in another window. Two windows are often two players, so neither
/// one with its own name nor one in a room is renamed.
pub(super) fn follow(
    (settings, session): (Res<Settings>, Option<Res<Session>>),
    mut choices: ResMut<Choices>,
    mut inherited: Local<Option<Name>>,
) {
    let inherited = inherited.get_or_insert_with(|| settings.name.clone());
    if choices.name == *inherited && settings.name != *inherited && session.is_none() {
        inherited.clone_from(&settings.name);
        choices.name.clone_from(&settings.name);
    }
}
