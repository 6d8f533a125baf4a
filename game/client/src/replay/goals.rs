//! A match's goals as the screens list them. They come from its recording, which knows who had each
//! seat when, and keeps the goals from before a restart.

use kickback_replay::{Error, Replay, ScoredGoal};
use kickback_sim::Goal;

use crate::names;

/// One line of a list of goals.
pub struct ListedGoal {
    /// Its tick and its team.
    pub goal: Goal,
    /// The match clock then, in ticks.
    pub clock: u32,
    /// Who gets the credit, or the blame.
    pub scorer: String,
}

impl ListedGoal {
    /// Every goal that stands in `replay`, in order.
    pub fn all(replay: &mut Replay) -> Result<Vec<ListedGoal>, Error> {
        let goals = replay.goals()?;
        let list = |ScoredGoal { goal, clock, bot, .. }| {
            let mut names = names::of_replay(replay, goal.tick);
            if let Some(seat) = goal.scorer.filter(|_| bot) {
                names[seat.index()] = Some(names::bot(seat));
            }
            ListedGoal { goal, clock, scorer: names::scorer(&goal, &names) }
        };
        Ok(goals.into_iter().map(list).collect())
    }
}
