//! Plays seeded matches between bots, prints how they went, and fails if the levels are off: hard
//! must beat easy in 90 of 100, and a typical match of equals must have 2 to 10 goals.
//!
//!     cargo run -p kickback-sim --example tournament [MATCHES]

use std::{env, process::ExitCode};

use kickback_protocol::Seat;
use kickback_sim::{
    Arena,
    BotLevel::{self, Easy, Hard, Normal},
    Event, SEATS, Settings, Step, Team, World,
};

/// The scores of `matches` matches, with the goals of `levels[0]` first. Ends change every match.
fn play(arena: Arena, per_team: usize, levels: [BotLevel; 2], matches: u64) -> Vec<[u8; 2]> {
    let score = |seed: u64| {
        let first = if seed.is_multiple_of(2) { Team::Blue } else { Team::Orange };
        let bot =
            |&seat: &Seat| Event::SeatAbsent(seat, levels[usize::from(Team::of(seat) != first)]);
        let events = SEATS[..2 * per_team].iter().map(bot).collect();
        let mut world = World::new(Settings::new(arena, seed));
        world.step(&Step { events, ..Step::default() });
        while !world.summary().over {
            (0..60).for_each(|_| world.step(&Step::default()));
        }
        [first, first.other()].map(|team| world.summary().score[team.index()])
    };
    (0..matches).map(score).collect()
}

/// Plays one pairing and prints its line. Returns whether it went as it should.
fn pairing(arena: Arena, per_team: usize, levels: [BotLevel; 2], matches: u64) -> bool {
    let scores = play(arena, per_team, levels, matches);
    let wins = scores.iter().filter(|[ours, theirs]| ours > theirs).count();
    let mut goals: Vec<_> = scores.iter().map(|[ours, theirs]| ours + theirs).collect();
    goals.sort_unstable();
    let [low, median, high] = [1, 5, 9].map(|tenths| goals[goals.len() * tenths / 10]);
    let passed = match levels {
        [Hard, Easy] => wins * 10 >= scores.len() * 9,
        // The table is played until a team has ten.
        [ours, theirs] if ours == theirs => arena == Arena::Table || (2..=10).contains(&median),
        _ => wins * 2 > scores.len(),
    };
    let [ours, theirs] = levels;
    println!(
        "{arena:6} {per_team}v{per_team} {ours:6} v {theirs:6} won {wins:3} of {matches}; \
         goals: median {median}, 8 in 10 from {low} to {high}{}",
        if passed { "" } else { "  FAILED" }
    );
    passed
}

fn main() -> ExitCode {
    let Ok(matches @ 1..) = env::args().nth(1).map_or(Ok(100), |count| count.parse()) else {
        eprintln!("usage: tournament [MATCHES], with at least one match");
        return ExitCode::from(2);
    };
    let unequal = [[Hard, Easy], [Hard, Normal], [Normal, Easy]];
    let mut passed = true;
    for per_team in [1, 2] {
        for levels in unequal.into_iter().chain([Easy, Normal, Hard].map(|level| [level; 2])) {
            passed &= pairing(Arena::Pitch, per_team, levels, matches);
        }
    }
    // These take longer, or matter less.
    for (arena, per_team) in [(Arena::Pitch, 4), (Arena::Rubble, 2), (Arena::Table, 1)] {
        for levels in [[Hard, Easy], [Normal; 2]] {
            passed &= pairing(arena, per_team, levels, matches.div_ceil(5));
        }
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[test]
fn hard_beats_easy() {
    assert!(pairing(Arena::Pitch, 1, [Hard, Easy], 10));
}

#[test]
fn equal_bots_score_a_handful_of_goals() {
    for level in [Easy, Normal, Hard] {
        assert!(pairing(Arena::Pitch, 1, [level; 2], 5));
    }
}
