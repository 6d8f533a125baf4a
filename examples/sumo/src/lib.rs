//! Sumo: steer, hold a button to charge, let go to dash, and push the others off a shrinking ring.
//!
//! This library is the rules, which the client, the server and the tests share. All of the client's
//! networking is in `client/net.rs`.

mod rules;

pub use rules::*;
