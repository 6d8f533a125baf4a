//! Orders, and the squads that carry them out. A squad is an entity from its order to its arrival.

use bevy::prelude::*;
use bevy_ggrs::{RollbackFrameCount, RollbackOrdered, prelude::*};
use kickback_bevy::SeatInputs;
use kickback_netcode::Seat;
use serde::{Deserialize, Serialize};

use super::{Control, Outpost, Point, Seats, stand_in};
use crate::Outposts;

/// How far a squad marches in a tick.
pub const SPEED: i32 = 3;

/// Sends a whole garrison. One that names no outpost, or another player's, does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// The [id](Outpost::id) of the outpost that it leaves.
    pub from: u8,
    /// The id of the one that it attacks or reinforces.
    pub to: u8,
}

/// Units on their way.
#[derive(Component, Clone, Copy, Debug, Serialize)]
#[require(Rollback)]
pub struct Squad {
    /// Whose they are.
    pub owner: Seat,
    /// How many they are.
    pub units: u32,
    /// The id of the outpost that they are going to.
    pub target: u8,
    /// Where they started.
    pub from: Point,
    /// Where the target stands.
    pub to: Point,
    /// How far they have come.
    pub marched: i32,
}

pub(super) fn send(
    mut commands: Commands,
    inputs: Res<SeatInputs<Outposts>>,
    seats: Res<Seats>,
    frame: Res<RollbackFrameCount>,
    mut outposts: Query<&mut Outpost>,
) {
    for (seat, input) in inputs.iter() {
        let order = match seats.0[seat.index()] {
            Control::Free => None,
            Control::Player => input,
            Control::StandIn => stand_in::order(seat, frame.0, &outposts.as_readonly()),
        };
        if let Some(squad) = order.and_then(|order| muster(seat, order, &mut outposts)) {
            commands.spawn(squad);
        }
    }
}

fn muster(seat: Seat, order: Order, outposts: &mut Query<&mut Outpost>) -> Option<Squad> {
    let to = outposts.iter().find(|outpost| outpost.id == order.to)?.at;
    let mut source = outposts.iter_mut().find(|outpost| outpost.id == order.from)?;
    if source.owner != Some(seat) || source.units == 0 || order.from == order.to {
        return None;
    }
    let units = std::mem::take(&mut source.units);
    Some(Squad { owner: seat, units, target: order.to, from: source.at, to, marched: 0 })
}

pub(super) fn march(
    mut commands: Commands,
    ordered: Res<RollbackOrdered>,
    mut squads: Query<(Entity, &RollbackId, &mut Squad)>,
    mut outposts: Query<&mut Outpost>,
) {
    // When two arrive in one tick it matters who is first, so they go in the order of their spawning.
    let in_order = squads.iter_mut().sort_by_key::<&RollbackId, _>(|id| ordered.order(**id));
    for (entity, _, mut squad) in in_order {
        squad.marched += SPEED;
        if squad.marched < squad.from.distance(squad.to) {
            continue;
        }
        if let Some(mut target) = outposts.iter_mut().find(|outpost| outpost.id == squad.target) {
            arrive(&squad, &mut target);
        }
        // Unlike `despawn`, this keeps the squad's visuals in case a rollback brings it back.
        commands.entity(entity).despawn_rollback();
    }
}

/// Units cancel out one for one, and any that are left over take the outpost.
fn arrive(squad: &Squad, outpost: &mut Outpost) {
    if outpost.owner == Some(squad.owner) {
        outpost.units += squad.units;
        return;
    }
    if squad.units > outpost.units {
        outpost.owner = Some(squad.owner);
    }
    outpost.units = outpost.units.abs_diff(squad.units);
}
