//! The log, and the events that keep it in step with the roster.

use std::collections::VecDeque;

use kickback_protocol::{
    Event, Game, GameExt, Log, Presence, RoomOptions, Seat, SeatName, Summary, Tick,
};

use crate::{people::People, roster::Roster};

/// A late joiner is told the names of this many of a match's players: the latest ones.
const MAX_NAMES: usize = 128;

/// Who controls a seat, as far as the log says.
#[derive(Clone, Copy, Default, PartialEq)]
enum Control {
    #[default]
    Nobody,
    Player,
    Absent,
}

pub(crate) struct Ledger<G: Game> {
    pub log: Log<G>,
    /// Who took which seat when, in order. The log itself holds no names.
    pub names: VecDeque<SeatName>,
    control: Vec<Control>,
    /// Seats that get an event even if their player is back already.
    interrupted: Vec<bool>,
    /// The seats that are absent, and not free, while nobody holds them.
    filled: Vec<bool>,
    stand_in: G::StandIn,
    restart: Option<Event<G>>,
    /// Where a restart went into the log, until the referee has been told.
    pub restarted_at: Option<Tick>,
}

impl<G: Game> Ledger<G> {
    pub fn new(options: &RoomOptions<G>, roster: &Roster) -> Ledger<G> {
        let bots = options.bot_seats(roster.iter().map(|(seat, _)| seat));
        let filled = G::seats().map(|seat| bots.contains(&seat)).collect();
        Ledger {
            log: Log::default(),
            names: VecDeque::new(),
            control: vec![Control::Nobody; G::SEATS],
            interrupted: vec![false; G::SEATS],
            filled,
            stand_in: G::stand_in(&options.settings),
            restart: None,
            restarted_at: None,
        }
    }

    pub fn is_played(&self, seat: Seat) -> bool {
        self.control[seat.index()] == Control::Player
    }

    pub fn is_filled(&self, seat: Seat) -> bool {
        self.filled[seat.index()]
    }

    /// The seat's player has gone for good. It stays in the match if its team would otherwise be empty.
    pub fn vacate(&mut self, seat: Seat, roster: &Roster) {
        let mut team = G::seats().filter(|&other| G::team_of(other) == G::team_of(seat));
        let empty = team.all(|mate| self.wanted(mate, roster) == Control::Nobody);
        self.filled[seat.index()] |= empty && self.control[seat.index()] != Control::Nobody;
    }

    /// The seat's player was cut off for a moment, which the log should show.
    pub fn interrupt(&mut self, seat: Seat) {
        self.interrupted[seat.index()] = true;
    }

    pub fn restart(&mut self, agreed: Summary<G>) {
        self.restart = Some(Event::Restart { score: agreed.score, clock: agreed.clock });
    }

    /// Whether the log is behind the roster, in a seat that is not `excused`.
    pub fn has_events(&self, roster: &Roster, excused: impl Fn(Seat) -> bool) -> bool {
        let differs =
            |seat: Seat| self.control[seat.index()] != self.wanted(seat, roster) && !excused(seat);
        self.restart.is_some() || G::seats().any(differs)
    }

    /// The events for the log's next entry.
    pub fn take_events(&mut self, people: &mut People<G>) -> Vec<Event<G>> {
        let mut events = Vec::new();
        for seat in G::seats() {
            let wanted = self.wanted(seat, &people.roster);
            let interrupted = std::mem::take(&mut self.interrupted[seat.index()]);
            if std::mem::replace(&mut self.control[seat.index()], wanted) != wanted || interrupted {
                events.push(match wanted {
                    Control::Nobody => Event::SeatFreed(seat),
                    Control::Player => Event::SeatTaken(seat),
                    Control::Absent => Event::SeatAbsent(seat, self.stand_in),
                });
                if wanted == Control::Player {
                    self.name_player(seat, people);
                }
            }
        }
        if let Some(restart) = self.restart.take() {
            self.restarted_at = Some(self.log.end());
            events.push(restart);
        }
        events
    }

    /// Tells everyone who has taken `seat`, unless they know.
    fn name_player(&mut self, seat: Seat, people: &mut People<G>) {
        let name = people.members.name_in_seat(seat);
        let last = self.names.iter().rfind(|entry| entry.player_id == seat);
        if last.is_some_and(|last| last.name == name) {
            return;
        }
        if self.names.len() == MAX_NAMES {
            self.names.pop_front();
        }
        let entry = SeatName { tick: self.log.end(), player_id: seat, name };
        people.members.broadcast(entry.clone());
        self.names.push_back(entry);
    }

    fn wanted(&self, seat: Seat, roster: &Roster) -> Control {
        match roster
            .get(seat)
            .filter(|occupant| occupant.entered)
            .map(|occupant| occupant.presence())
        {
            Some(Presence::Here) => Control::Player,
            None if !self.is_filled(seat) => Control::Nobody,
            _ => Control::Absent,
        }
    }
}
