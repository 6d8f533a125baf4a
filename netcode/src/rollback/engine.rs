//! A ggrs session, run one tick a call. ggrs keeps each player's queue of inputs, predicts the missing
//! ones, and answers with a list of saves, loads and steps.

use std::{marker::PhantomData, time::Duration};

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use kickback_protocol::{Game, GameExt, Seat, Step, Tick};

use super::{adapter::Adapter, snapshots::Snapshots};
use crate::play::Stepper;

/// The room decides who has left, never ggrs.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

pub(crate) struct GgrsConfig<G>(PhantomData<fn(G)>);

impl<G: Game> ggrs::Config for GgrsConfig<G> {
    type Input = G::Input;
    type InputPredictor = Self;
    /// [`Snapshots`] keeps the saves, since it makes fewer than ggrs asks for.
    type State = ();
    /// A player's handle: their place among the session's seats.
    type Address = usize;
}

impl<G: Game> ggrs::InputPredictor<G::Input> for GgrsConfig<G> {
    /// A player goes on holding what they held, but does not press again.
    fn predict(previous: G::Input) -> G::Input {
        G::held(previous)
    }
}

pub(crate) struct Engine<G: Game> {
    ggrs: P2PSession<GgrsConfig<G>>,
    adapter: Adapter,
    pub snapshots: Snapshots<G>,
    /// The tick that is ggrs's frame 0.
    pub origin: Tick,
    seats: Vec<Seat>,
    local: usize,
}

impl<G: Game> Engine<G> {
    /// A session in which `seats[local]` plays here.
    pub fn new(snapshots: Snapshots<G>, seats: &[Seat], local: usize, window: u32) -> Self {
        let adapter = Adapter::default();
        let start = || {
            // The caller stops at its window, so ggrs never reaches this one and drops an input.
            let mut builder = SessionBuilder::<GgrsConfig<G>>::new()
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
        let mut ggrs = start().expect("every handle has a player");
        while ggrs.current_state() != SessionState::Running {
            ggrs.poll_remote_clients();
        }
        adapter.finish_handshake();
        Engine { ggrs, adapter, origin: snapshots.head, snapshots, seats: seats.to_vec(), local }
    }

    /// Hands over a remote player's inputs from `from` up to `to`, which follow those before.
    pub fn feed(&self, handle: usize, from: Tick, to: Tick, input_at: impl Fn(Tick) -> G::Input) {
        let previous = (from > self.origin).then(|| input_at(from - 1));
        let (frame, inputs) = (from.since(self.origin) as i32, from.until(to).map(input_at));
        self.adapter.feed(handle, self.seats.len(), frame, previous, inputs);
    }

    /// Rolls back if a prediction was wrong, then simulates one new tick with this peer's `input`.
    /// All inputs before `confirmed` are known.
    pub fn tick(&mut self, input: G::Input, confirmed: Tick, stepper: &mut Stepper<G>) {
        self.ggrs.add_local_input(self.local, input).expect("that handle is the local player");
        let requests = self.ggrs.advance_frame().expect("the session runs, within its window");
        self.snapshots.begin_tick(confirmed);
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, None);
                    self.snapshots.save(stepper);
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.snapshots.load(self.origin + frame as u32, stepper);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let mut step = Step::default();
                    for (seat, (input, _)) in self.seats.iter().zip(inputs) {
                        step.inputs[seat.index()] = input;
                    }
                    self.snapshots.advance(step, stepper);
                }
            }
        }
    }
}
