//! Sumo's tests, and the tutorial's.

// The tutorial's programs call their library `coins`. Here this crate stands for it.
extern crate self as coins;

mod lab;
mod synctest;
mod tutorial;

pub use tutorial::library::*;
