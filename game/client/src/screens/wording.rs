//! How every screen writes times, teams and the names of options.

use kickback_sim::{TICKS_PER_SECOND, Team};

/// `text` with a capital first.
pub(super) fn capitalised(text: impl ToString) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Ticks as minutes and seconds, rounded up so that a clock shows 0:00 only when time is up.
pub(super) fn clock(ticks: u32) -> String {
    let seconds = ticks.div_ceil(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Each team with its name.
pub(super) const TEAMS: [(Team, &str); 2] = [(Team::Blue, "Blue"), (Team::Orange, "Orange")];
