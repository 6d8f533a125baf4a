//! The room's part in rollback: it collects each peer's own inputs, forwards packets for pairs
//! without a direct link, and cuts the match into epochs that each have a fixed roster.

use derive_where::derive_where;
use serde::{Deserialize, Serialize};

use crate::{Game, GameExt, Log, Seal, Seat, Span, Tick, Track};

/// The longest prediction window, in ticks.
pub const MAX_WINDOW: u8 = 24;
/// The longest input delay, in ticks.
pub const MAX_DELAY: u8 = 6;
/// The longest packet between peers, in bytes.
pub const MAX_PACKET: usize = 512;
/// How far back the room compares reported inputs with its own copy, in ticks.
pub const COMPARED_TICKS: u32 = 120;

/// A new ggrs session begins. Sent to every player; those not in `seats` follow the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EpochStart {
    /// Counts up through a match, from a random start.
    pub epoch: u32,
    /// The end of the room's log, where the session starts.
    pub tick: Tick,
    /// The seats that play in it.
    pub seats: Vec<Seat>,
    /// Ticks from an input to its effect.
    pub delay: u8,
    /// Ticks that a peer may predict.
    pub window: u8,
}

impl EpochStart {
    /// A seat's first inputs. During the input delay it holds its last logged input, which the
    /// room and every peer know without being told.
    pub fn first_inputs<G: Game>(&self, seat: Seat, log: &Log<G>) -> Track<G> {
        let held = G::held(log.input(seat, self.tick - 1));
        let mut track = Track::starting_at(self.tick);
        let delayed = (self.tick + self.delay.min(MAX_DELAY).into()).min(G::MAX_TICK);
        self.tick.until(delayed).for_each(|_| track.push(held));
        track
    }
}

/// The epoch is over: freeze, send an [`EpochReport`], and fetch the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EpochStop {
    /// The epoch.
    pub epoch: u32,
    /// How long the room's log is.
    pub log_end: Tick,
}

/// The epoch that a reconnected peer is playing still runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EpochResume {
    /// The first of its own inputs that the room lacks.
    pub from: Tick,
    /// For its next `StateHash`.
    #[serde(default)]
    pub round: u32,
}

/// A peer's own inputs since its last batch. Sent ten times a second, with inputs or without.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct OwnInputs<G: Game> {
    /// The epoch.
    pub epoch: u32,
    /// The inputs.
    pub inputs: Span<G>,
    /// The seats whose inputs have stopped reaching this peer, or that it has had to wait for.
    pub missing: Vec<Seat>,
}

/// The room's copy of inputs that a peer reported missing.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct MissingInputs<G: Game> {
    /// Whose inputs.
    pub seat: Seat,
    /// The inputs, in the running epoch.
    pub inputs: Span<G>,
}

/// A peer has frozen, and has sent all its own inputs.
#[derive_where(Clone, Debug, Default, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct EpochReport<G: Game> {
    /// The epoch.
    pub epoch: u32,
    /// What it received from the others, from the end of the room's log or a little before.
    pub witnessed: Vec<(Seat, Span<G>)>,
    /// The seal that came with the last of each seat's inputs. Without it they do not count.
    #[serde(default)]
    pub seals: Vec<(Seat, Seal)>,
}

/// Another peer's inputs are late at the room: send an [`InterimReport`], and play on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportWanted {
    /// The first tick to report.
    pub from: Tick,
}

/// What a peer has received from the others, in an epoch that goes on.
#[derive_where(Clone, Debug, PartialEq)]
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct InterimReport<G: Game>(pub EpochReport<G>);

/// What this peer reported of a seat differs from the room's copy, or has a false seal. If the
/// report was true, that seat's packets are not to be believed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contradicted {
    /// The seat.
    pub seat: Seat,
}

/// A packet between two peers, through the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forward {
    /// The receiver on the way to the room, and the sender on the way from it.
    pub seat: Seat,
    /// At most [`MAX_PACKET`] bytes.
    pub packet: Vec<u8>,
}
