//! What is recorded comes back: as views, as a verified log, and as a named difference.

use std::{fs, sync::Arc};

use kickback_protocol::*;
use kickback_replay::{Ending, Error, FileSink, Recorder, Replay};
use kickback_sim::{
    Arena, BotLevel, Brain, Event, GameStart, Input, Log, MatchOptions, MatchOver, SEAT_COUNT,
    SEATS, Settings, Step, View, World,
};

/// A match between an outside brain in seat 0 and bots, recorded as it is played.
struct Recording {
    world: World,
    brain: Brain,
    recorder: Recorder,
    log: Log,
    views: Vec<Arc<View>>,
}

impl Recording {
    fn new(arena: Arena) -> Recording {
        let start = GameStart {
            match_id: Hex64(7),
            player_id: Some(SEATS[0]),
            token: None,
            mode: Mode::Rollback,
            strict: false,
            settings: MatchOptions { arena, seconds: Settings::FULL_SECONDS, ..Default::default() },
            seed: 3,
            log_end: None,
            round: 0,
        };
        Recording {
            world: World::new(start.settings.with_seed(start.seed)),
            brain: Brain::new(SEATS[0], BotLevel::Hard, 1),
            recorder: Recorder::new(&start, 1_800_000_000),
            log: Log::default(),
            views: Vec::new(),
        }
    }

    fn play(mut self, ticks: u32) -> Recording {
        for _ in 0..ticks {
            let mut step = Step::default();
            step.inputs[0] = self.brain.think(&self.world.view());
            if self.world.tick() == Tick(0) {
                step.events.push(Event::SeatTaken(SEATS[0]));
                let bots = SEATS[1..4].iter();
                step.events.extend(bots.map(|&seat| Event::SeatAbsent(seat, BotLevel::Normal)));
            }
            self.apply(&step);
            self.log.push(&step);
        }
        self
    }

    fn apply(&mut self, step: &Step) {
        self.world.step(step);
        let view = Arc::new(self.world.view());
        self.recorder.tick(step, &view, view.tick.is_hashed().then(|| self.world.hash()));
        self.views.push(view);
    }

    fn name(&mut self, name: &str) {
        self.recorder.name(self.world.tick(), SEATS[0], &Name::new(name));
    }

    fn report(&self, tick: u32) -> Replay {
        let views = &self.views[self.views.len() - 90..];
        Replay::from_bytes(&self.recorder.desync_report(Tick(tick), &self.log, views)).unwrap()
    }

    fn replay(self) -> Replay {
        Replay::from_bytes(&self.recorder.finish(None)).unwrap()
    }
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn every_tick_plays_back_as_it_was_seen() {
    for (arena, ticks) in [(Arena::Pitch, 2400), (Arena::Table, 1500), (Arena::Rubble, 500)] {
        let session = Recording::new(arena).play(ticks);
        let views = session.views.clone();
        let mut replay = session.replay();
        for seen in &views {
            let played = replay.view(seen.tick.0 as f32).unwrap();
            assert_eq!(played.status, seen.status);
            assert_eq!(played.scene.moving, seen.scene.moving);
            for (played, seen) in played.bodies.iter().zip(&seen.bodies) {
                assert!(distance(&played.pose.position, &seen.pose.position) < 0.001);
                assert!(distance(&played.pose.rotation, &seen.pose.rotation) < 0.002);
            }
            let [ours, theirs] = [&played, seen].map(|view| {
                let characters = view.characters.iter().map(|c| (c.body, c.bot, c.dashing));
                let effects = view.effects.iter().map(|effect| effect.kind);
                (characters.collect::<Vec<_>>(), effects.collect::<Vec<_>>())
            });
            assert_eq!(ours, theirs);
        }
        let verified = replay.verify(|_| ()).unwrap();
        assert_eq!((verified.hashes, verified.mismatch), (ticks / HASH_INTERVAL, None));
    }
}

#[test]
fn a_full_match_takes_under_a_megabyte_and_lists_its_goals() {
    let mut session = Recording::new(Arena::Pitch);
    while !session.world.summary().over {
        session = session.play(60);
    }
    let status = session.world.view().status;
    let file = session.recorder.finish(Some(&MatchOver {
        score: status.score,
        void: None,
        verified: true,
    }));
    assert!(file.len() <= 1_000_000, "{} bytes", file.len());
    let info = Replay::from_bytes(&file).unwrap().info().clone();
    assert!(!status.goals.is_empty());
    assert_eq!(
        (info.score, info.goals, info.ending),
        (status.score, status.goals, Ending::Finished)
    );
}

#[test]
fn effects_come_once_at_any_speed_and_not_from_a_seek() {
    let session = Recording::new(Arena::Pitch).play(600);
    let total: usize = session.views.iter().map(|view| view.effects.len()).sum();
    let mut replay = session.replay();
    assert!(total > 10);
    for stride in [0.1, 1.0, 16.0] {
        assert_eq!(replay.view(0.0).unwrap().effects, []);
        let moments = (0..=(620.0 / stride) as u32).map(|count| count as f32 * stride);
        let played: usize = moments.map(|tick| replay.view(tick).unwrap().effects.len()).sum();
        assert_eq!(played, total);
    }
    replay.view(f32::NAN).unwrap();
    assert_eq!(replay.view(f32::INFINITY).unwrap().effects, []);
}

#[test]
fn a_view_between_ticks_is_between_them_and_has_their_velocity() {
    let session = Recording::new(Arena::Pitch).play(210);
    let [before, after] = [199, 200].map(|index| session.views[index].bodies[1]);
    let runner = session.replay().view(200.5).unwrap().bodies[1];
    let middle = [0, 1, 2].map(|i| (before.pose.position[i] + after.pose.position[i]) / 2.0);
    assert!(distance(&before.pose.position, &after.pose.position) > 0.1);
    assert!(distance(&runner.pose.position, &middle) < 0.002);
    assert!(distance(&runner.velocity, &after.velocity) < 0.2);
}

#[test]
fn repaired_ticks_replace_the_wrong_ones() {
    for agreed in [0, 120, 270] {
        let mut session = Recording::new(Arena::Pitch).play(agreed);
        let snapshot = session.world.clone();
        session.world.corrupt();
        session = session.play(400 - agreed);
        session.world = snapshot;
        for tick in Tick(agreed).until(Tick(400)) {
            session.apply(&session.log.step(tick));
        }
        let mut replay = session.replay();
        assert_eq!(replay.info().ticks, Tick(400));
        assert_eq!(replay.verify(|_| ()).unwrap().mismatch, None);
    }
}

#[test]
fn a_seat_has_the_name_that_it_had_at_the_time() {
    let mut session = Recording::new(Arena::Table).play(10);
    session.name("Åsa 玩家");
    session = session.play(200);
    session.name("Bo");
    let replay = session.play(10).replay();
    let name = |tick| replay.name(SEATS[0], Tick(tick)).unwrap().as_str();
    assert_eq!([name(1), name(209), name(210)], ["Åsa 玩家", "Åsa 玩家", "Bo"]);
    assert_eq!(replay.info().players, [(SEATS[0], Name::new("Bo"))]);
}

/// Two sessions on one log, the second of which is corrupted after tick 250.
fn diverged() -> [Recording; 2] {
    let honest = Recording::new(Arena::Pitch).play(300);
    let mut faulty = Recording::new(Arena::Pitch);
    for tick in Tick(0).until(Tick(300)) {
        if tick == Tick(250) {
            faulty.world.corrupt();
        }
        faulty.apply(&honest.log.step(tick));
    }
    faulty.log = honest.log.clone();
    [honest, faulty]
}

#[test]
fn two_reports_name_the_first_tick_body_and_field_and_verify_tells_who_is_right() {
    let [mut honest, mut faulty] = diverged().map(|session| session.report(270));
    let mismatch = honest.diff(&mut faulty).unwrap().mismatch.unwrap();
    assert_eq!((mismatch.tick, mismatch.or_earlier), (Tick(251), false));
    assert_eq!(mismatch.differs.body, "body 0 (ball)");
    assert!(mismatch.differs.field.starts_with("position."));
    assert_eq!(honest.verify(|_| ()).unwrap().mismatch, None);
    assert_eq!(faulty.verify(|_| ()).unwrap().mismatch.unwrap().tick, Tick(251));
    assert!(matches!(honest.view(1.0), Err(Error::Report)));
}

#[test]
fn replays_are_compared_on_the_ticks_that_they_share() {
    let [mut honest, mut faulty] = diverged().map(Recording::replay);
    let mut short = Recording::new(Arena::Pitch).play(240).replay();
    let comparison = faulty.diff(&mut short).unwrap();
    assert_eq!((comparison.shared_ticks, comparison.mismatch), (240, None));
    assert_eq!(honest.diff(&mut faulty).unwrap().mismatch.unwrap().tick, Tick(251));
    assert_eq!(faulty.verify(|_| ()).unwrap().mismatch.unwrap().tick, Tick(251));

    let mut other = Recording::new(Arena::Pitch).play(100);
    other.apply(&Step { inputs: vec![Input::NEUTRAL.jumping(); SEAT_COUNT], events: Vec::new() });
    let mismatch = honest.diff(&mut other.replay()).unwrap().mismatch.unwrap();
    assert_eq!((mismatch.tick, mismatch.differs.field.as_str()), (Tick(101), "input"));
    let mut table = Recording::new(Arena::Table).play(1).replay();
    assert_eq!(honest.diff(&mut table).unwrap().mismatch.unwrap().differs.field, "arena");
}

#[test]
fn a_recording_that_was_never_finished_lacks_under_two_seconds() {
    let folder = tempfile::tempdir().unwrap();
    let sink = FileSink::create(&folder.path().join("match.kbreplay")).unwrap();
    let (mut session, path) = (Recording::new(Arena::Pitch), sink.path().to_owned());
    for _ in 0..50 {
        session = session.play(10);
        sink.write(session.recorder.take_bytes());
    }
    sink.finish().unwrap();
    let info = Replay::open(&path).unwrap().info().clone();
    assert_eq!((info.ticks, info.ending), (Tick(480), Ending::CutOff));
}

#[test]
fn an_existing_file_is_never_touched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/v1.2.kbreplay");
    for (name, byte) in [("v1.2.kbreplay", 1), ("v1.2-2.kbreplay", 2), ("v1.2-3.kbreplay", 3)] {
        FileSink::create_numbered(&path).unwrap().write(vec![byte]);
        assert_eq!(fs::read(path.with_file_name(name)).unwrap(), [byte]);
    }
    assert!(FileSink::create(&path).is_err());
    assert_eq!(fs::read(&path).unwrap(), [1]);
}
