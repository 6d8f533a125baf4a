//! An `App` with the plugin plays against a headless client, in virtual time. Its main `World` has
//! other entities too, and puts visuals on the game's.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;
use bevy_ggrs::{ReadInputs, RollbackFrameCount};
use kickback_bevy::{KickbackPlugin, Session, SessionEvent};
use kickback_netcode::{
    Client, ClientEvent, Command, Mode, NetProfile, Notice, Request, Stage, Tick,
    testing::{Corruption, Lab, plant},
    transport::{LocalRoom, Port, Transport},
};

use crate::sparks::{Game, Hand, Settings, Spark, Sparks, Tally};

const FRAME: Duration = Duration::from_millis(8);
const MATCH_TICKS: i32 = 600;

/// The room, and the time.
type Shared = Arc<Mutex<(LocalRoom<Game>, Duration)>>;

struct Wire(Shared, Port);

impl Transport<Game> for Wire {
    fn exchange(&mut self, client: &mut Client<Game>, _real_time: Duration) {
        let (room, now) = &mut *self.0.lock().unwrap();
        room.exchange(self.1, client, *now);
    }
}

#[derive(Component)]
struct Scenery;

#[derive(Component)]
struct Glow;

/// What the `App` was told in messages.
#[derive(Resource, Default, Debug, PartialEq)]
struct Heard {
    starts: u32,
    desyncs: u32,
    results: u32,
}

fn listen(mut events: MessageReader<SessionEvent<Sparks>>, mut heard: ResMut<Heard>) {
    for event in events.read() {
        match &event.0 {
            ClientEvent::MatchStarted(_) => heard.starts += 1,
            ClientEvent::Desynced { .. } => heard.desyncs += 1,
            ClientEvent::MatchEnded(Some(_)) => heard.results += 1,
            ClientEvent::Notice(Notice::Unseated) => panic!("the repair has failed"),
            _ => {}
        }
    }
}

/// Shifts the `Entity` ids, and moves some sparks to another archetype and so in a query's order.
fn decorate(mut commands: Commands, sparks: Query<Entity, (With<Spark>, Without<Glow>)>) {
    commands.spawn(Scenery);
    for spark in sparks.iter().step_by(2) {
        commands.entity(spark).insert(Glow).with_child(Name::new("halo"));
    }
}

fn press(session: Res<Session<Sparks>>, frame: Res<RollbackFrameCount>) {
    session.input(frame.0 % 10 < 4);
}

struct Duel {
    app: App,
    rival: Client<Game>,
    wire: Wire,
    frames: usize,
}

impl Duel {
    fn new(mode: Mode, flip: Option<Tick>) -> Duel {
        let mut request: Request<Game> = Lab::request(mode, 2, NetProfile::FAR);
        request.join.options.settings = Settings { ticks: MATCH_TICKS };
        let mut client = Client::new(request.clone(), 1);
        if let Some(tick) = flip {
            plant(&mut client, Corruption::Flip(tick), |game| {
                game.with_world(|world| world.resource_mut::<Tally>().burnt[0] += 1_000);
            });
        }
        let mut room = LocalRoom::new(1);
        let ports = [room.port(), room.port()];
        let shared = Arc::new(Mutex::new((room, Duration::ZERO)));

        let mut app = App::new();
        app.add_plugins(KickbackPlugin::<Sparks>::default())
            .insert_resource(Session::<Sparks>::over(Wire(shared.clone(), ports[0]), client))
            .init_resource::<Heard>()
            .add_systems(ReadInputs, press)
            .add_systems(Update, (listen, decorate));
        Duel { app, rival: Client::new(request, 2), wire: Wire(shared, ports[1]), frames: 0 }
    }

    fn session(&self) -> &Session<Sparks> {
        self.app.world().resource()
    }

    fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    fn count<C: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&C>().iter(self.app.world()).count()
    }

    #[track_caller]
    fn run_until(&mut self, done: impl Fn(&Duel) -> bool) {
        for _ in 0..5_000 {
            if done(self) {
                return;
            }
            self.frames += 1;
            self.wire.0.lock().unwrap().1 += FRAME;
            self.rival.input(self.frames % 50 < 20);
            self.wire.exchange(&mut self.rival, Duration::ZERO);
            self.app.update();
        }
        panic!("stuck at {:?}, having heard {:?}", self.session().stage(), self.heard());
    }

    /// Plays a match out. Both must have every hash and the result in common.
    #[track_caller]
    fn finish(&mut self) {
        let results = self.heard().results;
        self.run_until(|duel| duel.heard().results > results && duel.rival.is_played_out());
        let (own, theirs) = (self.session().client(Client::report), self.rival.report());
        assert!(own.hashes.len() >= 5);
        assert_eq!(own.hashes, theirs.hashes);
        let Stage::Over(result) = self.session().stage() else { panic!("the match is not over") };
        assert!(result.verified && result.score.iter().all(|&burnt| burnt > 50), "{result:?}");
        assert_eq!(self.app.world().resource::<Tally>().burnt, result.score);
        assert_eq!(self.count::<Hand>(), 2);
        assert_eq!(self.count::<Scenery>(), self.frames);
    }
}

#[test]
fn it_agrees_with_a_headless_client_through_a_match_and_a_rematch() {
    for &mode in Mode::ALL {
        let mut duel = Duel::new(mode, None);
        duel.finish();
        let rollbacks = duel.session().client(Client::report).rollbacks;
        assert_eq!(rollbacks > 10, mode == Mode::Rollback, "{rollbacks} rollbacks in {mode}");

        duel.session().command(Command::Ready(true));
        duel.rival.command(Command::Ready(true));
        duel.run_until(|duel| duel.heard().starts == 2 && !duel.rival.is_played_out());
        duel.finish();
        assert_eq!(*duel.heard(), Heard { starts: 2, desyncs: 0, results: 2 }, "{mode}");
    }
}

/// Before the first checkpoint a repair builds the game anew. After it, it loads an old snapshot.
#[test]
fn a_corrupted_main_world_is_repaired() {
    for &mode in Mode::ALL {
        for tick in [Tick(5), Tick(320)] {
            let mut duel = Duel::new(mode, Some(tick));
            duel.finish();
            assert_eq!(*duel.heard(), Heard { starts: 1, desyncs: 1, results: 1 }, "{mode} {tick}");
        }
    }
}

#[test]
fn a_session_can_be_replaced_in_the_middle_of_a_match() {
    let mut duel = Duel::new(Mode::Rollback, None);
    duel.run_until(|duel| duel.app.world().resource::<RollbackFrameCount>().0 > 100);
    assert_ne!(duel.app.world().resource::<Tally>().burnt, [0, 0]);

    duel.app.insert_resource(Session::<Sparks>::offline(Request::default()));
    duel.run_until(|duel| duel.heard().starts == 2);
    assert_eq!(duel.app.world().resource::<Tally>().burnt, [0, 0]);
    assert_eq!(duel.count::<Hand>(), 2);
}
