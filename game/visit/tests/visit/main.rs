//! The ball game on the library's lab, in virtual time.

mod chaos;
mod lab;
mod picture;
mod traffic;
