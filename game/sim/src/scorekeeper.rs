//! The course of a match: countdown, clock, score, golden goal and result.

use kickback_protocol::{Seat, Tick};
use serde::Serialize;

use crate::{Arena, Goal, MAX_TICK, Phase, Settings, Status, TICKS_PER_SECOND, Team, tuning::*};

#[derive(Clone, Serialize)]
pub struct Scorekeeper {
    pub status: Status,
    /// On the table play goes on after a goal, until a team has most of the balls.
    table: bool,
    /// Ticks left of the pause after a goal.
    celebration: u32,
    /// Each team's last touch of a ball.
    touches: [Option<(Tick, Seat)>; 2],
}

impl Scorekeeper {
    /// At a kick-off, with this score after `clock` ticks of play.
    pub fn new(settings: Settings, score: [u8; 2], clock: u32) -> Scorekeeper {
        let remaining = (u32::from(settings.seconds) * TICKS_PER_SECOND).saturating_sub(clock);
        let phase = Phase::KickOff(FIRST_COUNTDOWN_TICKS);
        let status = Status { score, clock, remaining, phase, goals: Vec::new() };
        let table = settings.arena == Arena::Table;
        let mut scorekeeper = Scorekeeper { status, table, celebration: 0, touches: [None; 2] };
        if scorekeeper.playing_phase() == Phase::Over {
            scorekeeper.status.phase = Phase::Over;
        }
        scorekeeper
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.status.phase, Phase::Play | Phase::GoldenGoal)
    }

    pub fn touch(&mut self, seat: Seat, tick: Tick) {
        self.touches[Team::of(seat).index()] = Some((tick, seat));
    }

    pub fn award(&mut self, team: Team, tick: Tick) {
        let scorer = match [team, team.other()].map(|team| self.touches[team.index()]) {
            [Some((shot, _)), Some((touch, seat))] if touch.since(shot) > DEFLECTION_TICKS => {
                Some(seat)
            }
            [attacker, defender] => attacker.or(defender).map(|(_, seat)| seat),
        };
        self.status.goals.push(Goal { tick, team, scorer });
        let score = &mut self.status.score[team.index()];
        *score = score.saturating_add(1);
        if !self.table || self.playing_phase() == Phase::Over {
            (self.status.phase, self.celebration) = (Phase::Scored(team), CELEBRATION_TICKS);
        }
    }

    /// Ends the step that leads to `tick`. Returns whether to line up for a kick-off.
    pub fn advance(&mut self, tick: Tick) -> bool {
        let before = self.status.phase;
        if self.is_playing() {
            self.status.clock = self.status.clock.saturating_add(1);
            self.status.remaining = self.status.remaining.saturating_sub(1);
        }
        self.celebration = self.celebration.saturating_sub(1);
        self.status.phase = match before {
            _ if tick >= MAX_TICK => Phase::Over,
            Phase::KickOff(ticks @ 2..) => Phase::KickOff(ticks - 1),
            Phase::Scored(_) if self.celebration > 0 => before,
            Phase::Scored(_) if self.playing_phase() != Phase::Over => {
                self.touches = [None; 2];
                Phase::KickOff(COUNTDOWN_TICKS)
            }
            Phase::Over => Phase::Over,
            _ => self.playing_phase(),
        };
        matches!((before, self.status.phase), (Phase::Scored(_), Phase::KickOff(_)))
    }

    /// The phase that the score and the clock call for, pauses aside.
    fn playing_phase(&self) -> Phase {
        let [blue, orange] = self.status.score;
        match self.status.remaining {
            _ if self.table && blue.max(orange) >= TABLE_WIN => Phase::Over,
            0 if blue == orange => Phase::GoldenGoal,
            0 => Phase::Over,
            _ => Phase::Play,
        }
    }
}
