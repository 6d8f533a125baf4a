//! Rooms and quick match on their own, message by message, with no client and no physics.

mod driver;
mod quick;
mod room;
