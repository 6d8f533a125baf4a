//! Netcode for deterministic games: lockstep and rollback, with rooms, quick match, late join,
//! reconnect, spectators, desync repair and a referee, natively and in the browser.
//!
//! A game implements [`Game`], and then writes one loop:
//!
//! ```
//! use kickback_netcode::{Connection, Game, Hex64, Mode, Request, Stage, Step, fingerprint};
//!
//! /// The first to hold their button for ten ticks wins.
//! #[derive(Clone, Default, serde::Serialize)]
//! struct Race([u8; 2]);
//!
//! impl Game for Race {
//!     type Settings = ();
//!     type Input = bool;
//!     type Score = [u8; 2];
//!     type StandIn = ();
//!     const NAME: &str = "race";
//!     const FINGERPRINT: Hex64 = fingerprint(&["race, version 1"]);
//!     const SEATS: usize = 2;
//!
//!     fn new(_: &(), _seed: u64) -> Race {
//!         Race::default()
//!     }
//!     fn step(&mut self, step: &Step<Race>) {
//!         for (distance, &held) in self.0.iter_mut().zip(&step.inputs) {
//!             *distance += u8::from(held);
//!         }
//!     }
//!     fn score(&self) -> [u8; 2] {
//!         self.0
//!     }
//!     fn is_over(&self) -> bool {
//!         self.0.contains(&10)
//!     }
//! }
//!
//! // `Connection::open(server, request)` plays on a server. This one has its room inside it.
//! let connection = Connection::offline(Request::<Race>::new(None, Mode::Rollback));
//! let result = loop {
//!     connection.input(true);
//!     if let Some(picture) = connection.picture() {
//!         println!("{:?}", picture.current.0);
//!     }
//!     match connection.stage() {
//!         Stage::Over(result) => break result,
//!         Stage::Failed(why) => panic!("{why}"),
//!         _ => std::thread::sleep(std::time::Duration::from_millis(16)),
//!     }
//! };
//! assert_eq!(result.score, [10, 0]);
//! ```
//!
//! # The one idea
//!
//! A match is its log: `state(t) = simulate(settings, seed, log[..t])`. The two modes differ only in
//! how the log gets agreed. Joining late, watching and repairing are all reading it.
//!
//! # Reading the source
//!
//! | Folder | What it shows |
//! |---|---|
//! | `client/` | [`Client`], a state machine without sockets or a clock: finding a room, and staying in it |
//! | `play/` | One match on one client: its copy of the log, the confirmed past, and repair |
//! | `lockstep/` | Following the room's log through a jitter buffer |
//! | `rollback/` | Predicting, and simulating again |
//! | [`transport`] | WebSockets, WebRTC and the network emulator. [`Connection`] adds real time |
//! | [`testing`] | SyncTest, and a lab in virtual time |

mod client;
mod event;
mod failure;
mod lockstep;
mod play;
mod report;
mod request;
mod rollback;
mod saved_log;
pub mod testing;
pub mod transport;

pub use client::{Client, Stage};
pub use event::{ClientEvent, Notice};
pub use failure::Failure;
pub use kickback_protocol::{
    self as protocol, Command, Event, Game, GameExt, Hex64, Mode, Name, RoomCode, Seat, State,
    Step, Tick, fingerprint, hash_of,
};
pub use play::{Moment, Picture};
pub use report::{Path, PeerStats, Report, Stats};
pub use request::Request;
pub use saved_log::{OpenError, SavedLog, VerifyError};
#[cfg(feature = "online")]
pub use transport::ServerUrl;
pub use transport::{Connection, NetProfile};
