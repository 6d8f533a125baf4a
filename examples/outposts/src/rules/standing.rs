//! The score, the clock and the end.

use bevy::prelude::*;
use kickback_bevy::BevyGame;
use serde::Serialize;

use super::{Outpost, Squad};
use crate::{Outposts, Score};

/// How the match stands.
#[derive(Resource, Clone, Copy, Serialize)]
pub struct Standing {
    /// Who holds how many outposts.
    pub score: Score,
    /// The time that is left.
    pub ticks_left: u32,
    contest: Contest,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Contest {
    /// There has been no rival yet. One may still join.
    Alone,
    Open,
    /// Of the rivals, at most one has anything left.
    Decided,
}

impl Standing {
    pub(super) fn new(ticks: u32) -> Standing {
        Standing { score: Score::default(), ticks_left: ticks, contest: Contest::Alone }
    }

    /// Whether time is up, or one player is left.
    pub fn is_over(&self) -> bool {
        self.ticks_left == 0 || self.contest == Contest::Decided
    }
}

/// How many of these outposts each seat holds.
pub(super) fn held_by_each_seat<'a>(
    outposts: impl Iterator<Item = &'a Outpost>,
) -> [u8; Outposts::SEATS] {
    let mut held = [0; Outposts::SEATS];
    for owner in outposts.filter_map(|outpost| outpost.owner) {
        held[owner.index()] += 1;
    }
    held
}

pub(super) fn count(
    mut standing: ResMut<Standing>,
    outposts: Query<&Outpost>,
    squads: Query<&Squad>,
) {
    let held = held_by_each_seat(outposts.iter());
    let mut alive = held.map(|outposts| outposts > 0);
    for squad in &squads {
        alive[squad.owner.index()] = true;
    }
    standing.score = Score(held);
    standing.ticks_left -= 1;
    standing.contest = match (standing.contest, alive.iter().filter(|&&alive| alive).count()) {
        (_, 2..) => Contest::Open,
        (Contest::Alone, _) => Contest::Alone,
        _ => Contest::Decided,
    };
}
