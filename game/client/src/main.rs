//! The `kickback` command.

fn main() {}
