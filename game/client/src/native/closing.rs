//! Closing the window gives up the room, so that nobody waits for a player who has gone. A running
//! match keeps the seat, since the game may be started again.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use kickback_visit::Stage;

use crate::{platform::Platform, session::Session};

/// The longest that the window waits for its last message to leave.
const FAREWELL: Duration = Duration::from_millis(500);

pub(crate) fn plugin(app: &mut App) {
    let exiting = on_message::<AppExit>;
    app.add_systems(Last, leave_the_room.run_if(exiting).after(bevy::window::ExitSystems));
}

fn leave_the_room(session: If<Res<Session>>, mut platform: ResMut<Platform>) {
    let in_match = matches!(session.stage, Stage::Playing | Stage::CatchingUp { .. });
    if (in_match && session.seat.is_some()) || session.failure.is_some() {
        return;
    }
    // If it stays, the next start only tries a room that has forgotten this player.
    platform.keep_seat(None).ok();
    session.connection.with(|client| client.leave());
    let deadline = Instant::now() + FAREWELL;
    while !session.connection.is_closed() && Instant::now() < deadline {
        session.connection.pump();
        std::thread::sleep(Duration::from_millis(2));
    }
}
