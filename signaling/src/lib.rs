//! What rollback peers need to find each other: WebRTC signaling in the matchbox protocol, with
//! rooms kept apart and every resource bounded, and a STUN responder.

mod hub;
mod meter;
mod quota;
pub mod stun;
mod switchboard;
mod topology;

pub use hub::{Hub, Limits, SILENT_KEEP_ALIVES, fault, refuse};
pub use meter::{Meter, Metered};
pub use quota::{Pace, Tally, subscriber};
pub use switchboard::{Line, MAX_PEERS, Switchboard};
