//! The real room and real clients, on a network that the tests control, in virtual time. Every run
//! follows from its seed.

mod chaos;
mod desync;
mod hostile;
mod lab;
mod lockstep;
mod members;
mod pace;
mod picture;
mod results;
mod rollback;
mod seats;
mod vote;
