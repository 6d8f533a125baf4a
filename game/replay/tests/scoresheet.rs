//! Goals have the match clock's time and their scorer's name, whatever happens to seats afterwards.

use kickback_protocol::*;
use kickback_replay::{Recorder, Replay, ScoredGoal};
use kickback_sim::{
    Arena, BotLevel, Brain, Event, GameStart, MAX_TICK, MatchOptions, SEATS, Settings, Step, World,
};

const SEAT: Seat = SEATS[0];

/// A match in which seat 0 has the pitch to itself.
struct Solo {
    world: World,
    brain: Brain,
    recorder: Recorder,
}

impl Solo {
    fn new() -> Solo {
        let start = GameStart {
            match_id: Hex64(7),
            player_id: None,
            token: None,
            mode: Mode::Lockstep,
            strict: false,
            settings: MatchOptions {
                arena: Arena::Pitch,
                seconds: Settings::FULL_SECONDS,
                ..Default::default()
            },
            seed: 1,
            log_end: None,
            round: 0,
        };
        Solo {
            world: World::new(start.settings.with_seed(start.seed)),
            brain: Brain::new(SEAT, BotLevel::Hard, 1),
            recorder: Recorder::new(&start, 0),
        }
    }

    fn step(&mut self, events: &[Event]) {
        let mut step = Step { events: events.into(), ..Step::default() };
        step.inputs[SEAT.index()] = self.brain.think(&self.world.view());
        self.world.step(&step);
        self.recorder.tick(&step, &self.world.view(), None);
    }

    fn seat(&mut self, name: &str) {
        self.recorder.name(self.world.tick(), SEAT, &Name::new(name));
        self.step(&[Event::SeatTaken(SEAT)]);
    }

    /// Plays until the next goal, and returns the match clock then.
    fn score(&mut self) -> u32 {
        let before = self.world.summary().score;
        while self.world.view().status.score == before {
            assert!(self.world.tick() < MAX_TICK, "nobody scored");
            self.step(&[]);
        }
        let clock = self.world.summary().clock;
        self.step(&[]);
        clock
    }

    fn replay(self) -> Replay {
        Replay::from_bytes(&self.recorder.finish(None)).unwrap()
    }
}

fn scorers(goals: &[ScoredGoal]) -> Vec<(Option<&str>, bool)> {
    goals.iter().map(|scored| (scored.name.as_ref().map(Name::as_str), scored.bot)).collect()
}

#[test]
fn a_goal_has_the_time_of_the_match_clock_and_the_name_of_whoever_scored_it() {
    let mut solo = Solo::new();
    solo.step(&[Event::SeatAbsent(SEAT, BotLevel::Hard)]);
    let by_bot = solo.score();
    solo.seat("Ada");
    let by_ada = solo.score();
    solo.step(&[Event::SeatAbsent(SEAT, BotLevel::Hard)]);
    let by_stand_in = solo.score();
    solo.seat("Bo");
    let by_bo = solo.score();
    // The seat's next holder, whose name comes when the last tick is already in the file.
    solo.recorder.flush();
    solo.recorder.name(solo.world.tick(), SEAT, &Name::new("Cy"));

    let mut replay = solo.replay();
    let goals = replay.goals().unwrap();
    let clocks: Vec<_> = goals.iter().map(|scored| scored.clock).collect();
    assert_eq!(clocks, [by_bot, by_ada, by_stand_in, by_bo]);
    assert!(goals.iter().all(|scored| scored.clock < scored.goal.tick.0));
    assert_eq!(
        scorers(&goals),
        [(None, true), (Some("Ada"), false), (None, true), (Some("Bo"), false)]
    );
    assert_eq!(replay.info().players, [(SEAT, Name::new("Cy"))]);
}

#[test]
fn names_count_by_their_ticks_in_whatever_order_and_however_often_they_come() {
    let mut solo = Solo::new();
    solo.step(&[Event::SeatTaken(SEAT)]);
    solo.score();
    let handover = solo.world.tick();
    solo.score();
    for _ in 0..5000 {
        solo.recorder.name(handover, SEAT, &Name::new("Bo"));
    }
    solo.recorder.name(Tick(0), SEAT, &Name::new("Ada"));
    let goals = solo.replay().goals().unwrap();
    assert_eq!(scorers(&goals), [(Some("Ada"), false), (Some("Bo"), false)]);
}

#[test]
fn endless_renaming_leaves_a_file_that_opens() {
    let mut solo = Solo::new();
    solo.seat("Ada");
    for number in 0..5000 {
        solo.recorder.name(Tick(1), SEAT, &Name::new(&number.to_string()));
    }
    assert_eq!(solo.replay().info().ticks, Tick(1));
}

#[test]
fn a_restart_keeps_the_scorers_of_the_agreed_score() {
    let mut solo = Solo::new();
    solo.seat("Ada");
    let agreed = solo.score();
    let score = solo.world.summary().score;
    solo.score();
    let before_restart = solo.world.tick();
    solo.step(&[Event::Restart { score, clock: agreed }]);
    let after_restart = solo.score();

    let mut replay = solo.replay();
    let goals = replay.goals().unwrap();
    assert_eq!([goals[0].clock, goals[1].clock], [agreed, after_restart]);
    assert_eq!(scorers(&goals), [(Some("Ada"), false); 2]);
    assert_eq!(replay.info().score.iter().sum::<u8>(), 2);
    let mut listed = |tick: Tick| replay.view(tick.0 as f32).unwrap().status.goals.len();
    assert_eq!([listed(before_restart), listed(before_restart + 1)], [2, 1]);
}
