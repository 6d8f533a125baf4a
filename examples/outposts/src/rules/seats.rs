//! Players who come and go in the middle of a match.

use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_ggrs::{RollbackFrameCount, prelude::*};
use kickback_bevy::{BevyGame, SeatInputs};
use kickback_netcode::{Event, Seat};
use serde::Serialize;

use super::{Outpost, Squad, map::HOMES, standing::held_by_each_seat};
use crate::Outposts;

/// A newcomer's garrison at tick 0. It is one more for each second that they have missed.
const FIRST_UNITS: u32 = 25;

/// Who gives a seat's orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Control {
    /// The seat is not in the match.
    #[default]
    Free,
    /// Its player.
    Player,
    /// The rules, while its player is absent or it has none.
    StandIn,
}

/// The control of each seat.
#[derive(Resource, Clone, Copy, Default, Serialize)]
pub struct Seats(pub [Control; Outposts::SEATS]);

pub(super) fn come_and_go(
    mut commands: Commands,
    inputs: Res<SeatInputs<Outposts>>,
    frame: Res<RollbackFrameCount>,
    mut seats: ResMut<Seats>,
    mut outposts: Query<&mut Outpost>,
    squads: Query<(Entity, &Squad)>,
) {
    for event in &inputs.events {
        let (seat, control) = match *event {
            Event::SeatTaken(seat) => (seat, Control::Player),
            Event::SeatAbsent(seat, ()) => (seat, Control::StandIn),
            Event::SeatFreed(seat) => (seat, Control::Free),
            Event::Restart { .. } => continue,
        };
        let before = std::mem::replace(&mut seats.0[seat.index()], control);
        if control == Control::Free {
            for mut outpost in outposts.iter_mut().filter(|outpost| outpost.owner == Some(seat)) {
                outpost.owner = None;
            }
            for (entity, _) in squads.iter().filter(|(_, squad)| squad.owner == seat) {
                commands.entity(entity).despawn_rollback();
            }
        } else if before == Control::Free {
            let missed_seconds = frame.0 as u32 / Outposts::TICKS_PER_SECOND;
            settle(seat, FIRST_UNITS + missed_seconds, &mut outposts);
        }
    }
}

/// Gives a newcomer their home if nobody holds it, or else another that nobody holds, or else one
/// from whoever holds the most.
fn settle(seat: Seat, units: u32, outposts: &mut Query<&mut Outpost>) {
    let held = held_by_each_seat(outposts.iter());
    // The id breaks ties, since the order of a query differs between players.
    let start = outposts.iter_mut().min_by_key(|outpost| {
        let owners_share = outpost.owner.map(|owner| Reverse(held[owner.index()]));
        (owners_share, outpost.id != HOMES[seat.index()], Reverse(outpost.size), outpost.id)
    });
    if let Some(mut start) = start {
        (start.owner, start.units) = (Some(seat), units);
    }
}
