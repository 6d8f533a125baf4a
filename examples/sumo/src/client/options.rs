//! Where and how to play: the flags natively, and the page's query in the browser.

use kickback_netcode::{Mode, RoomCode, ServerUrl};

/// What the player has chosen.
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::Args))]
pub struct Options {
    /// Play on this server, such as 127.0.0.1:7100 [default: offline, against stand-ins]
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "URL"))]
    pub server: Option<ServerUrl>,
    /// Join or create this room: 4 to 16 letters or digits [default: a quick match]
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "CODE", requires = "server"))]
    pub room: Option<RoomCode>,
    /// lockstep or rollback. A room that exists keeps its own
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, default_value = "rollback"))]
    pub mode: Mode,
    /// Watch the room without a seat
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, requires = "room"))]
    pub spectate: bool,
}

/// Push the others off a shrinking ring
#[cfg(not(target_arch = "wasm32"))]
#[derive(clap::Parser)]
#[command(name = "sumo")]
pub struct Flags {
    #[command(flatten)]
    pub options: Options,
    /// Open no window: stand still for one match, and print it as lines of JSON
    #[arg(long)]
    pub headless: bool,
}
