//! The eight seats, and the two teams that they play for.

use kickback_protocol::Seat;
use serde::{Deserialize, Serialize};

/// The most players in a match.
pub const SEAT_COUNT: usize = 8;
/// Every seat, in order.
pub const SEATS: [Seat; SEAT_COUNT] =
    [Seat(0), Seat(1), Seat(2), Seat(3), Seat(4), Seat(5), Seat(6), Seat(7)];

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Team {
    /// Even seats; first in a score.
    Blue,
    /// Odd seats; second in a score.
    Orange,
}

impl Team {
    /// Seats alternate between the teams, so filling them in order keeps the teams even.
    pub const fn of(seat: Seat) -> Team {
        if seat.0.is_multiple_of(2) { Team::Blue } else { Team::Orange }
    }

    /// What a [`Command::Team`](kickback_protocol::Command::Team) calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Team::Blue => "Blue",
            Team::Orange => "Orange",
        }
    }

    /// The team's place in a score.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The opponents.
    pub const fn other(self) -> Team {
        match self {
            Team::Blue => Team::Orange,
            Team::Orange => Team::Blue,
        }
    }
}
