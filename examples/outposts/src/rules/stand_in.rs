//! Who plays a seat without a player. It is part of the rules, so it costs no traffic.

use bevy::prelude::*;
use kickback_netcode::Seat;

use super::{Order, Outpost, SPEED};

/// The ticks between two of its orders. A person can keep up with this.
const THINKING_TICKS: i32 = 80;
/// It would march this much further to fight one defender fewer.
const DISTANCE_PER_DEFENDER: i32 = 8;
/// And this much further for an outpost that nobody holds, so that nobody is out after one order.
const DISTANCE_FOR_PEACE: i32 = 300;

/// Its strongest garrison attacks the easiest outpost, once it can win or has stopped growing.
pub(super) fn order(seat: Seat, frame: i32, outposts: &Query<&Outpost>) -> Option<Order> {
    if (frame + 3 * i32::from(seat.0)) % THINKING_TICKS != 0 {
        return None;
    }
    let is_own = |outpost: &&Outpost| outpost.owner == Some(seat);
    let source = outposts.iter().filter(is_own).max_by_key(|own| (own.units, own.id))?;
    let target = outposts.iter().filter(|outpost| !is_own(outpost)).min_by_key(|other| {
        let defence = DISTANCE_PER_DEFENDER * other.units as i32;
        let reluctance = other.owner.map_or(0, |_| DISTANCE_FOR_PEACE);
        (source.at.distance(other.at) + defence + reluctance, other.id)
    })?;

    let march_ticks = source.at.distance(target.at) / SPEED;
    let recruits = target.owner.map_or(0, |_| 1 + march_ticks / target.recruit_ticks()) as u32;
    let attacks = source.units > target.units + recruits || source.units >= source.capacity();
    attacks.then_some(Order { from: source.id, to: target.id })
}
