//! The real room and real clients, on a network that the tests control, in virtual time. Every run
//! follows from its seed.

mod chaos;
mod desync;
mod hostile;
mod lab;
mod limits;
mod lockstep;
mod members;
mod pace;
mod results;
mod rollback;
mod saved_log;
mod seats;
mod synctest;
mod vote;
