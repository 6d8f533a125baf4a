//! Who is in the world and where they start: the log's events, and the kick-off.

use kickback_protocol::Seat;
use rapier3d::math::Vector;

use super::{Rules, World};
use crate::{
    Arena, BotLevel, Brain, Event, SEATS, Team,
    arena::{for_team, shelf},
    player::Player,
    tuning::KICK_OFF_SHIFT,
};

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Nobody,
    Person,
    Bot(BotLevel),
}

impl World {
    /// Only the outcome of all of a step's events is built, so a flood of them costs little.
    pub(super) fn apply_events(&mut self, events: &[Event]) {
        if events.is_empty() {
            return;
        }
        let mut holders = SEATS.map(|seat| self.holder(seat));
        let mut restart = None;
        for event in events {
            match *event {
                Event::SeatTaken(seat) => holders[seat.index()] = Holder::Person,
                Event::SeatAbsent(seat, level) => holders[seat.index()] = Holder::Bot(level),
                Event::SeatFreed(seat) => holders[seat.index()] = Holder::Nobody,
                Event::Restart { score, clock } => restart = Some((score, clock)),
            }
        }
        if let Some((score, clock)) = restart {
            self.rules = Rules::new(self.setup.settings, self.rules.tick, score, clock);
            self.kick_off();
        }
        for (seat, holder) in SEATS.into_iter().zip(holders) {
            if holder != self.holder(seat) {
                self.hand_over(seat, holder);
            }
        }
    }

    /// Stacks the crates again, and puts the ball and the players on their spots.
    pub(super) fn kick_off(&mut self) {
        self.physics.clone_from(&self.setup.physics);
        let shift = self.rules.dice.within(KICK_OFF_SHIFT);
        for seat in SEATS {
            if let Some(player) = self.rules.players[seat.index()].take() {
                self.spawn(seat, player.brain, shift);
            }
        }
        if self.setup.settings.arena == Arena::Table {
            let score = self.rules.scorekeeper.status.score;
            let goals = |team: Team| (1..=score[team.index()]).map(move |nth| shelf(team, nth));
            let places = goals(Team::Blue).chain(goals(Team::Orange));
            for (ball, place) in (0..self.setup.balls).zip(places) {
                self.physics.place(ball, place, false);
            }
        }
    }

    fn holder(&self, seat: Seat) -> Holder {
        match &self.rules.players[seat.index()] {
            None => Holder::Nobody,
            Some(Player { brain: None, .. }) => Holder::Person,
            Some(Player { brain: Some(brain), .. }) => Holder::Bot(brain.level()),
        }
    }

    fn hand_over(&mut self, seat: Seat, holder: Holder) {
        let brain = match holder {
            Holder::Bot(level) => Some(Brain::new(seat, level, self.setup.settings.seed)),
            Holder::Nobody | Holder::Person => None,
        };
        match &mut self.rules.players[seat.index()] {
            Some(player) if holder == Holder::Nobody => {
                let home = self.setup.physics.body(player.body).translation();
                self.physics.place(player.body, home, false);
                self.rules.players[seat.index()] = None;
            }
            Some(player) => player.brain = brain,
            None => self.spawn(seat, brain, 0.0),
        }
    }

    fn spawn(&mut self, seat: Seat, brain: Option<Brain>, shift: f32) {
        let body = self.setup.balls + seat.index();
        let home = self.setup.physics.body(body).translation();
        self.physics.place(body, home + for_team(Team::of(seat), Vector::Z * shift), true);
        self.rules.players[seat.index()] = Some(Player::new(seat, body, brain));
    }
}
