//! The log, and the events that keep it in step with the roster.

use kickback_protocol::{
    BotLevel, Event, Log, MAX_SEATS, Presence, RoomOptions, Seat, Summary, Tick,
};

use crate::roster::Roster;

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
        let mut filled = [false; MAX_SEATS];
        for _ in 0..options.bots {
            let bots = |seat: Seat| {
                Seat::ALL.iter().filter(|s| filled[s.index()] && s.team() == seat.team()).count()
            };
            let free = roster.free_seats().filter(|seat| !filled[seat.index()]);
            if let Some(seat) = free.min_by_key(|&seat| roster.team_size(seat.team()) + bots(seat))
            {
                filled[seat.index()] = true;
            }
        }
        let (log, control, interrupted) = Default::default();
        Ledger {
            log,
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
    pub fn take_events(&mut self, roster: &Roster) -> Vec<Event> {
        let mut events = Vec::new();
        for seat in Seat::ALL {
            let wanted = self.wanted(seat, roster);
            let interrupted = std::mem::take(&mut self.interrupted[seat.index()]);
            if std::mem::replace(&mut self.control[seat.index()], wanted) != wanted || interrupted {
                events.push(match wanted {
                    Control::Nobody => Event::SeatFreed(seat),
                    Control::Player => Event::SeatTaken(seat),
                    Control::Bot => Event::SeatToBot(seat, self.bot_level),
                });
            }
        }
        if let Some(restart) = self.restart.take() {
            self.restarted_at = Some(self.log.end());
            events.push(restart);
        }
        events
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
