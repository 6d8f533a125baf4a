//! `kickback-server`: the library's server, for the ball game.

fn main() -> std::process::ExitCode {
    kickback_serve::main::<kickback_sim::World>()
}
