//! Who played, and who scored when.
//!
//! The log knows only seats and ticks. A seat can pass between people and bots, and ticks go on
//! through countdowns and celebrations, so neither is what a player wants to read.

use kickback_protocol::{Name, Seat, Tick};
use kickback_sim::{Goal, SEAT_COUNT};
use serde::Serialize;

use crate::{
    Error, Replay,
    error::require,
    format::{
        convert::load,
        v1::{Entry, Event},
    },
};

const MAX_GOALS: usize = 1 << 10;

/// A goal as a list of results gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ScoredGoal {
    /// Its tick, its team and its scorer's seat.
    #[serde(flatten)]
    pub goal: Goal,
    /// The match clock then: ticks of play, without countdowns and celebrations.
    pub clock: u32,
    /// Whether a bot had the scorer's seat then.
    pub bot: bool,
    /// The person who had it, if one did and the file names them.
    pub name: Option<Name>,
}

#[derive(Default)]
pub struct Scoresheet {
    /// For each seat: from which tick on a name holds, in the order of the file.
    names: [Vec<(Tick, Name)>; SEAT_COUNT],
    /// For each seat: from which tick on a bot has it (true) or a person, in order.
    bots: [Vec<(Tick, bool)>; SEAT_COUNT],
    /// Every goal that was seen, with the tick of the restart that took it back, if one did.
    goals: Vec<(Goal, Option<Tick>)>,
}

impl Scoresheet {
    pub fn add_name(&mut self, tick: Tick, seat: Seat, name: Name) {
        self.names[seat.index()].push((tick, name));
    }

    pub fn name_count(&self) -> usize {
        self.names.iter().map(Vec::len).sum()
    }

    /// Takes the entry that led to `tick`. Entries come in order.
    pub fn add_entry(&mut self, tick: Tick, entry: &Entry) -> Result<(), Error> {
        for &event in &entry.events {
            match event {
                Event::SeatTaken(seat) => {
                    self.bots[load::<Seat, _>(seat)?.index()].push((tick, false))
                }
                Event::SeatToBot(seat, _) => {
                    self.bots[load::<Seat, _>(seat)?.index()].push((tick, true));
                }
                // A ball can roll in after its kicker has left, and the goal is still theirs.
                Event::SeatFreed(_) => {}
                Event::Restart(score, _) => self.restart(tick, score),
            }
        }
        for &(team, scorer) in &entry.goals {
            require(self.goals.len() < MAX_GOALS, "it has too many goals")?;
            let goal = Goal { tick, team: load(team)?, scorer: scorer.map(load).transpose()? };
            self.goals.push((goal, None));
        }
        Ok(())
    }

    /// Play goes on from the last agreed score, so only the goals that made up that score stand.
    fn restart(&mut self, tick: Tick, mut agreed: [u8; 2]) {
        for (goal, taken_back) in self.goals.iter_mut().filter(|goal| goal.1.is_none()) {
            match &mut agreed[goal.team.index()] {
                0 => *taken_back = Some(tick),
                left => *left -= 1,
            }
        }
    }

    /// The goals that stand at `tick`.
    pub fn goals(&self, tick: Tick) -> Vec<Goal> {
        let scored = self.goals.iter().take_while(|(goal, _)| goal.tick <= tick);
        let standing = scored.filter(|(_, taken_back)| taken_back.is_none_or(|back| back > tick));
        standing.map(|(goal, _)| *goal).collect()
    }

    /// The last person to hold `seat` up to `tick`. The first release learnt names a little late,
    /// so a seat's first name also stands for the time before it.
    pub fn name(&self, seat: Seat, tick: Tick) -> Option<&Name> {
        let names = &self.names[seat.index()];
        let latest = names.iter().filter(|name| name.0 <= tick).max_by_key(|name| name.0);
        latest.or_else(|| names.iter().min_by_key(|name| name.0)).map(|name| &name.1)
    }

    fn is_bot(&self, seat: Seat, tick: Tick) -> bool {
        let changes = &self.bots[seat.index()];
        let past = &changes[..changes.partition_point(|change| change.0 <= tick)];
        past.last().is_some_and(|&(_, bot)| bot)
    }
}

impl Replay {
    /// The person who played in `seat` at `tick`. None while a bot did, even as a stand-in.
    pub fn name(&self, seat: Seat, tick: Tick) -> Option<&Name> {
        self.scoresheet.name(seat, tick).filter(|_| !self.scoresheet.is_bot(seat, tick))
    }

    /// The goals of [`Info::goals`](crate::Info::goals), with their times and scorers. The times
    /// are in the track, so this unpacks a segment for each.
    pub fn goals(&mut self) -> Result<Vec<ScoredGoal>, Error> {
        let goals = self.info.goals.clone();
        let describe = |goal: Goal| {
            let clock = self.clock(goal.tick)?;
            let bot = goal.scorer.is_some_and(|seat| self.scoresheet.is_bot(seat, goal.tick));
            let name = goal.scorer.and_then(|seat| self.name(seat, goal.tick)).cloned();
            Ok(ScoredGoal { goal, clock, bot, name })
        };
        goals.into_iter().map(describe).collect()
    }
}
