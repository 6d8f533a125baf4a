//! `sumo-server`: rooms, quick match, signaling and the web page, on one port.

fn main() -> std::process::ExitCode {
    kickback_serve::main::<kickback_sumo::Sumo>()
}
