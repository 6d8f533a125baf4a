//! The `kickback` command.

fn main() -> bevy::app::AppExit {
    kickback::run()
}
