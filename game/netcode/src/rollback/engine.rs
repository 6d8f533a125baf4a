//! A headless Bevy world in which bevy_ggrs runs a ggrs session, one tick a call.
//!
//! It is apart from the game's own app, so that a hidden tab, a bot and a test in virtual time can
//! all drive it with their own clock.

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    ecs::system::ScheduleSystem,
    prelude::*,
};
use bevy_ggrs::{
    AdvanceWorld, Checksum, GgrsPlugin, LoadWorld, LocalInputs, PlayerInputs, RollbackFrameCount,
    SaveWorld, Session, SyncTestMismatch,
};
use ggrs::{PlayerType, SessionBuilder, SessionState};
use kickback_protocol::{Input, Seat, Step, TICKS_PER_SECOND, Tick};

use super::{adapter::Adapter, snapshots::Snapshots};

/// Exactly what bevy_ggrs waits between two ticks.
const GGRS_TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// The room decides who has left, never ggrs.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Debug)]
struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = Config;
    type State = ();
    type Address = usize;
}

impl ggrs::InputPredictor<Input> for Config {
    /// A player goes on moving, but does not press again.
    fn predict(previous: Input) -> Input {
        previous.held()
    }
}

/// ggrs's frame 0, and the seat of each of its player handles.
#[derive(Resource)]
struct Roster {
    start: Tick,
    seats: Vec<Seat>,
}

/// The first tick whose hash SyncTest found changed.
#[derive(Resource, Default)]
struct Mismatched(Option<Tick>);

pub(super) struct Engine {
    ecs: World,
}

impl Engine {
    /// A session in which `seats[local]` plays here, and the others' inputs come from the adapter.
    pub fn peer(
        snapshots: Snapshots,
        seats: &[Seat],
        local: usize,
        window: u32,
    ) -> (Engine, Adapter) {
        let adapter = Adapter::default();
        let start = || {
            // The caller stops at its window, so ggrs never reaches this one and drops an input.
            let mut builder = SessionBuilder::<Config>::new()
                .with_num_players(seats.len())?
                .with_max_prediction_window(window as usize + 2)
                .with_disconnect_timeout(NEVER)
                .with_disconnect_notify_delay(NEVER);
            for handle in 0..seats.len() {
                let player =
                    if handle == local { PlayerType::Local } else { PlayerType::Remote(handle) };
                builder = builder.add_player(player, handle)?;
            }
            builder.start_p2p_session(adapter.clone())
        };
        let mut session = start().expect("every handle has a player");
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        adapter.finish_handshake((0..seats.len()).filter(|&handle| handle != local));
        (Engine::new(snapshots, seats, Session::P2P(session)), adapter)
    }

    /// A session that rolls back `distance` ticks on every tick, and compares hashes.
    pub fn sync_test(
        snapshots: Snapshots,
        seats: &[Seat],
        distance: u32,
    ) -> Result<Engine, ggrs::GgrsError> {
        let session = SessionBuilder::<Config>::new()
            .with_num_players(seats.len())?
            .with_max_prediction_window(distance as usize + 1)
            .with_check_distance(distance as usize)
            .start_synctest_session()?;
        let mut engine = Engine::new(snapshots, seats, Session::SyncTest(session));
        let hash = |snapshots: Res<Snapshots>, mut checksum: ResMut<Checksum>| {
            checksum.0 = snapshots.world.hash().0.into();
        };
        engine.replace(SaveWorld, (save, hash).chain());
        engine.ecs.add_observer(
            |event: On<SyncTestMismatch>, roster: Res<Roster>, mut first: ResMut<Mismatched>| {
                first.0 = first
                    .0
                    .or(event.mismatched_frames.first().map(|&frame| roster.start + frame as u32));
            },
        );
        Ok(engine)
    }

    fn new(snapshots: Snapshots, seats: &[Seat], session: Session<Config>) -> Engine {
        let mut app = App::new();
        app.add_plugins(GgrsPlugin::<Config>::new(Update))
            .init_resource::<Time>()
            .init_resource::<Mismatched>()
            .insert_resource(Roster { start: snapshots.head, seats: seats.to_vec() })
            .insert_resource(snapshots)
            .insert_resource(session);
        let mut engine = Engine { ecs: std::mem::take(app.world_mut()) };
        // The world is the one thing to roll back, so the stock systems for entities and time go.
        engine.replace(SaveWorld, save);
        engine.replace(LoadWorld, load);
        engine.replace(AdvanceWorld, advance);
        engine
    }

    fn replace<M>(
        &mut self,
        label: impl ScheduleLabel,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) {
        let mut schedule = Schedule::new(label);
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(systems);
        self.ecs.add_schedule(schedule);
    }

    /// Rolls back if ggrs must, then simulates one new tick with these inputs of local handles.
    /// Inputs before `safe` are all known.
    pub fn tick(&mut self, inputs: impl IntoIterator<Item = (usize, Input)>, safe: Tick) {
        let snapshots = self.snapshots_mut();
        (snapshots.safe, snapshots.loaded) = (safe.min(snapshots.head), None);
        self.ecs.insert_resource(LocalInputs::<Config>(inputs.into_iter().collect()));
        self.ecs.resource_mut::<Time>().advance_by(GGRS_TICK);
        self.ecs.run_schedule(Update);
    }

    pub fn snapshots(&self) -> &Snapshots {
        self.ecs.resource()
    }

    pub fn snapshots_mut(&mut self) -> &mut Snapshots {
        self.ecs.resource_mut::<Snapshots>().into_inner()
    }

    pub fn into_snapshots(mut self) -> Snapshots {
        self.ecs.remove_resource().expect("inserted when the engine was made")
    }

    pub fn mismatch(&self) -> Option<Tick> {
        self.ecs.resource::<Mismatched>().0
    }
}

fn save(mut snapshots: ResMut<Snapshots>) {
    snapshots.save();
}

fn load(mut snapshots: ResMut<Snapshots>, roster: Res<Roster>, frame: Res<RollbackFrameCount>) {
    snapshots.load(roster.start + frame.0 as u32);
}

fn advance(
    mut snapshots: ResMut<Snapshots>,
    roster: Res<Roster>,
    inputs: Res<PlayerInputs<Config>>,
) {
    let mut step = Step::default();
    for (seat, (input, _)) in roster.seats.iter().zip(inputs.iter()) {
        step.inputs[seat.index()] = *input;
    }
    snapshots.advance(step);
}
