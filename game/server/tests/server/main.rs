//! The real `kickback-server` program, on loopback and under a memory cap, as clients and hosts
//! meet it.

mod bad_clients;
mod client;
mod command_line;
mod limits;
#[cfg(unix)]
mod logs;
mod page;
mod panics;
mod process;
mod rooms;
#[cfg(unix)]
mod shutdown;
mod signaling;
