//! Who holds which seat. A seat outlives its player's connection for a while.

use std::time::Duration;

use kickback_protocol::{Hex64, MAX_SEATS, Name, PeerId, Ping, Player, Presence, Seat, Team};

/// Each return costs rollback peers a short freeze, so a player stays away at least this long, and
/// longer each time that the room had to stop waiting for them.
const RETURN_WAIT: Duration = Duration::from_millis(500);
const MAX_RETURN_WAITS: u32 = 4;

pub(crate) struct Occupant {
    pub name: Name,
    pub ready: bool,
    pub peer: Option<PeerId>,
    pub secret: [Hex64; 2],
    /// Runs the simulation, and so reports hashes and pings.
    pub simulates: bool,
    pub ping: Ping,
    pub heard: Duration,
    pub joined: Duration,
    pub away: bool,
    /// When the socket closed.
    pub gone: Option<Duration>,
    /// Has a character in this match: false for a late joiner who is still catching up.
    pub entered: bool,
    lapses: u32,
    may_return: Duration,
}

impl Occupant {
    pub fn new(name: Name, simulates: bool, away: bool, now: Duration) -> Occupant {
        Occupant {
            name,
            ready: false,
            peer: None,
            secret: Default::default(),
            simulates,
            ping: Ping::default(),
            heard: now,
            joined: now,
            away,
            gone: None,
            entered: false,
            lapses: 0,
            may_return: now,
        }
    }

    pub fn presence(&self) -> Presence {
        match (self.gone, self.away) {
            (Some(_), _) => Presence::Gone,
            (None, true) => Presence::Away,
            (None, false) => Presence::Here,
        }
    }

    /// The player's round trip, within reason: it is their own claim, and others wait on it.
    pub fn rtt(&self) -> Duration {
        Duration::from_millis(self.ping.rtt_ms.min(500).into())
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    seats: [Option<Occupant>; MAX_SEATS],
    /// Something that the lobby message shows has changed.
    pub changed: bool,
}

impl Roster {
    pub fn get(&self, seat: Seat) -> Option<&Occupant> {
        self.seats[seat.index()].as_ref()
    }

    /// For changes that the other members need not hear of.
    pub fn get_mut(&mut self, seat: Seat) -> Option<&mut Occupant> {
        self.seats[seat.index()].as_mut()
    }

    pub fn update(&mut self, seat: Seat, change: impl FnOnce(&mut Occupant)) {
        self.changed = true;
        self.get_mut(seat).map(change);
    }

    pub fn replace(&mut self, seat: Seat, occupant: Option<Occupant>) -> Option<Occupant> {
        self.changed = true;
        std::mem::replace(&mut self.seats[seat.index()], occupant)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seat, &Occupant)> {
        Seat::ALL.into_iter().filter_map(|seat| Some((seat, self.get(seat)?)))
    }

    pub fn len(&self) -> usize {
        self.iter().count()
    }

    pub fn presence(&self, seat: Seat) -> Option<Presence> {
        self.get(seat).map(Occupant::presence)
    }

    pub fn is_here(&self, seat: Seat) -> bool {
        self.presence(seat) == Some(Presence::Here)
    }

    pub fn host(&self) -> Option<Seat> {
        let connected = self.iter().filter(|(_, occupant)| occupant.gone.is_none());
        connected.min_by_key(|(_, occupant)| occupant.joined).map(|(seat, _)| seat)
    }

    pub fn free_seats(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.get(seat).is_none())
    }

    pub fn team_size(&self, team: Team) -> usize {
        self.iter().filter(|(seat, _)| seat.team() == team).count()
    }

    /// The player asks to go away, or to come back. An early return is ignored; they ask again.
    pub fn set_away(&mut self, seat: Seat, away: bool, playing: bool, now: Duration) {
        let Some(occupant) = self.get(seat).filter(|occupant| occupant.away != away) else {
            return;
        };
        if away || !playing || now >= occupant.may_return {
            self.update(seat, |occupant| {
                occupant.away = away;
                occupant.entered |= !away;
                occupant.may_return = now + RETURN_WAIT;
            });
        }
    }

    /// The room has stopped waiting for the player.
    pub fn lapse(&mut self, seat: Seat, now: Duration) {
        self.update(seat, |occupant| {
            occupant.away = true;
            occupant.lapses = (occupant.lapses + 1).min(MAX_RETURN_WAITS);
            occupant.may_return = now + RETURN_WAIT * occupant.lapses;
        });
    }

    pub fn players(&self) -> Vec<Player> {
        let player = |(seat, occupant): (Seat, &Occupant)| Player {
            player_id: seat,
            name: occupant.name.clone(),
            ping_ms: occupant.ping.rtt_ms,
            ready: occupant.ready,
            presence: occupant.presence(),
            peer: occupant.peer,
        };
        self.iter().map(player).collect()
    }
}
