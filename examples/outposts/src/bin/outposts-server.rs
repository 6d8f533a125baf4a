//! The server: rooms, quick match, signaling and the referee, for this game's rules.

fn main() -> std::process::ExitCode {
    kickback_serve::main::<outposts::OutpostsGame>()
}
