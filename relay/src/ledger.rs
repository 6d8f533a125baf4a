//! The log, and the events that keep it in step with the roster.

use std::collections::VecDeque;

use kickback_protocol::{
    BotLevel, Event, Log, MAX_SEATS, Presence, RoomOptions, Seat, SeatName, Summary, Tick,
};

use crate::{roster::Roster, table::Table};

/// A late joiner is told the names of this many of a match's players: the latest ones.
const MAX_NAMES: usize = 128;

/// Who controls a seat, as far as the log says.
#[derive(Clone, Copy, Default, PartialEq)]
enum Control {
    #[default]
    Nobody,
    Player,
    Bot,
}

pub(crate) struct Ledger {
    pub log: Log,
    /// Who took which seat when, in order. The log itself holds no names.
    pub names: VecDeque<SeatName>,
    control: [Control; MAX_SEATS],
    /// Seats that get an event even if their player is back already.
    interrupted: [bool; MAX_SEATS],
    /// The seats that a bot plays while nobody holds them.
    filled: [bool; MAX_SEATS],
    bot_level: BotLevel,
    restart: Option<Event>,
    /// Where a restart went into the log, until the referee has been told.
    pub restarted_at: Option<Tick>,
}

impl Ledger {
    pub fn new(options: RoomOptions, roster: &Roster) -> Ledger {
        let bots = options.bot_seats(roster.iter().map(|(seat, _)| seat));
        let filled = Seat::ALL.map(|seat| bots.contains(&seat));
        let (log, names, control, interrupted) = Default::default();
        Ledger {
            log,
            names,
            control,
            interrupted,
            filled,
            bot_level: options.bot_level,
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

    /// The seat's player has gone for good. A bot stays if the team would otherwise be empty.
    pub fn vacate(&mut self, seat: Seat, roster: &Roster) {
        let mut team = Seat::ALL.into_iter().filter(|other| other.team() == seat.team());
        let empty = team.all(|mate| self.wanted(mate, roster) == Control::Nobody);
        self.filled[seat.index()] |= empty && self.control[seat.index()] != Control::Nobody;
    }

    /// The seat's player was cut off for a moment, which the log should show.
    pub fn interrupt(&mut self, seat: Seat) {
        self.interrupted[seat.index()] = true;
    }

    pub fn restart(&mut self, agreed: Summary) {
        self.restart = Some(Event::Restart { score: agreed.score, clock: agreed.clock });
    }

    /// Whether the log is behind the roster, in a seat that is not `excused`.
    pub fn has_events(&self, roster: &Roster, excused: impl Fn(Seat) -> bool) -> bool {
        let differs =
            |seat: Seat| self.control[seat.index()] != self.wanted(seat, roster) && !excused(seat);
        self.restart.is_some() || Seat::ALL.into_iter().any(differs)
    }

    /// The events for the log's next entry.
    pub fn take_events(&mut self, table: &mut Table) -> Vec<Event> {
        let mut events = Vec::new();
        for seat in Seat::ALL {
            let wanted = self.wanted(seat, &table.roster);
            let interrupted = std::mem::take(&mut self.interrupted[seat.index()]);
            if std::mem::replace(&mut self.control[seat.index()], wanted) != wanted || interrupted {
                events.push(match wanted {
                    Control::Nobody => Event::SeatFreed(seat),
                    Control::Player => Event::SeatTaken(seat),
                    Control::Bot => Event::SeatToBot(seat, self.bot_level),
                });
                if wanted == Control::Player {
                    self.name_player(seat, table);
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
    fn name_player(&mut self, seat: Seat, table: &mut Table) {
        let name = table.members.name_in_seat(seat);
        let last = self.names.iter().rfind(|entry| entry.player_id == seat);
        if last.is_some_and(|last| last.name == name) {
            return;
        }
        if self.names.len() == MAX_NAMES {
            self.names.pop_front();
        }
        let entry = SeatName { tick: self.log.end(), player_id: seat, name };
        table.members.broadcast(entry.clone());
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
            _ => Control::Bot,
        }
    }
}
