//! The seats, and how the player in each is doing. A seat outlives its player's connection.

use std::time::Duration;

use kickback_protocol::{Game, GameExt, PeerId, Ping, Presence, Seat};

/// A round trip is the player's own claim, and others wait on it. So it counts up to this.
const LONGEST_RTT_MS: u16 = 500;

pub(crate) struct Occupant {
    pub ready: bool,
    pub peer: Option<PeerId>,
    /// Runs the simulation, and so reports hashes and pings.
    pub simulates: bool,
    pub ping: Ping,
    /// The round trip in the last lobby message.
    pub shown_ping_ms: u16,
    pub heard: Duration,
    pub joined: Duration,
    pub away: bool,
    /// When the socket closed.
    pub gone: Option<Duration>,
    /// Has a character in this match: false for a late joiner who is still catching up.
    pub entered: bool,
}

impl Occupant {
    pub fn new(simulates: bool, away: bool, now: Duration) -> Occupant {
        Occupant {
            ready: false,
            peer: None,
            simulates,
            ping: Ping::default(),
            shown_ping_ms: 0,
            heard: now,
            joined: now,
            away,
            gone: None,
            entered: false,
        }
    }

    pub fn presence(&self) -> Presence {
        match (self.gone, self.away) {
            (Some(_), _) => Presence::Gone,
            (None, true) => Presence::Away,
            (None, false) => Presence::Here,
        }
    }
}

pub(crate) struct Roster {
    seats: Vec<Option<Occupant>>,
    /// Something that the lobby message shows has changed.
    pub changed: bool,
}

impl Roster {
    pub fn new(seats: usize) -> Roster {
        Roster { seats: Seat::first(seats).map(|_| None).collect(), changed: false }
    }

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
        Seat::first(self.seats.len()).filter_map(|seat| Some((seat, self.get(seat)?)))
    }

    /// The players whose sockets are open.
    pub fn connected(&self) -> impl Iterator<Item = &Occupant> {
        self.seats.iter().flatten().filter(|occupant| occupant.gone.is_none())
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

    /// The player's round trip to the room, within reason.
    pub fn rtt(&self, seat: Seat) -> Duration {
        let claimed = self.get(seat).map_or(0, |occupant| occupant.ping.rtt_ms);
        Duration::from_millis(claimed.min(LONGEST_RTT_MS).into())
    }

    /// The seat that has been held longest, whether or not its player is connected just now.
    pub fn senior(&self) -> Option<Seat> {
        self.iter().min_by_key(|(_, occupant)| occupant.joined).map(|(seat, _)| seat)
    }

    pub fn free_seats(&self) -> impl Iterator<Item = Seat> {
        Seat::first(self.seats.len()).filter(|&seat| self.get(seat).is_none())
    }

    pub fn team_size<G: Game>(&self, team: usize) -> usize {
        self.iter().filter(|&(seat, _)| G::team_of(seat) == team).count()
    }

    /// The player goes away, or comes back.
    pub fn set_away(&mut self, seat: Seat, away: bool) {
        if self.get(seat).is_some_and(|occupant| occupant.away != away) {
            self.update(seat, |occupant| {
                occupant.away = away;
                occupant.entered |= !away;
            });
        }
    }

    /// The room has stopped waiting for the player.
    pub fn lapse(&mut self, seat: Seat) {
        self.set_away(seat, true);
    }
}
