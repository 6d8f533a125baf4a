//! What clients and rooms share: the [`Game`] trait, ticks, seats, the match log, and the messages
//! with their framing. No socket, no clock, and no game's rules.
//!
//! A game names `kickback-netcode`, which has all of this under `protocol`.

mod clock;
mod framing;
mod game;
mod ids;
mod inline;
mod latch;
mod link;
mod log;
mod messages;
mod options;
mod packet;
mod refusal;
mod seal;
mod simulation;
mod state;
mod text;
mod track;

pub use clock::{Frame, HASH_INTERVAL, Tick};
pub use framing::{Codec, DecodeError, MAX_CLIENT_MESSAGE, Message};
pub use game::{Data, Game, GameExt, MAX_INPUT_BYTES, MAX_MATCH, MAX_ROLLBACK_SEATS, MAX_SEATS};
pub use ids::{Hex64, Seat, Secret, Token};
pub use latch::InputLatch;
pub use link::{split_invite, trim_pasted};
pub use log::{Event, Log, LogChunk, MAX_CHUNK_TICKS, Step};
pub use messages::*;
pub use options::{Mode, RoomOptions};
pub use packet::Packet;
pub use refusal::Refusal;
pub use seal::{Seal, Sealer};
pub use simulation::{Save, Simulation};
pub use state::{State, fingerprint, hash_of};
pub use text::{Name, ParseError, RoomCode, clean_line, parse_choice};
pub use track::{Run, Span, Track};
