//! The ball game's side of a connection. The netcode says what happened, and this crate turns that
//! into a picture, sentences and records for a replay. It also has practice, and the bot's pilot.

mod autopilot;
mod feed;
mod news;
mod practice;
mod presenter;
mod visit;

pub use autopilot::Autopilot;
pub use feed::{Feed, Record};
use kickback_sim::World;
pub use news::News;
pub use visit::Visit;

/// See [`kickback_netcode::Client`].
pub type Client = kickback_netcode::Client<World>;
/// See [`kickback_netcode::Report`].
pub type Report = kickback_netcode::Report<World>;
/// See [`kickback_netcode::Request`].
pub type Request = kickback_netcode::Request<World>;
/// See [`kickback_netcode::Stage`].
pub type Stage = kickback_netcode::Stage<World>;
