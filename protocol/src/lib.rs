//! What clients and rooms share: ticks, seats, inputs, the match log, and the messages and framing
//! that `docs/protocol.md` describes. No physics, no socket and no clock.

mod clock;
mod framing;
mod ids;
mod input;
mod link;
mod log;
mod messages;
mod packet;
mod refusal;
mod rules;
mod seal;
mod settings;
mod text;
mod track;

pub use clock::{FRAME, Frame, HASH_INTERVAL, MAX_TICK, TICK, TICKS_PER_SECOND, Tick};
pub use framing::{Codec, DecodeError, MAX_CLIENT_MESSAGE, Message};
pub use ids::{Hex64, MAX_SEATS, Seat, Secret, Team, Token};
pub use input::{Buttons, Input, InputLatch};
pub use link::{split_invite, trim_pasted};
pub use log::{Event, Log, LogChunk, MAX_CHUNK_TICKS, Step};
pub use messages::*;
pub use packet::Packet;
pub use refusal::Refusal;
pub use rules::{Rules, Simulation};
pub use seal::{Seal, Sealer};
pub use settings::{Arena, BotLevel, Mode, RoomOptions, Settings};
pub use text::{Name, ParseError, RoomCode, clean_line};
pub use track::{Run, Span, Track};
