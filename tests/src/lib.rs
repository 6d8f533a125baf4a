//! Whole-system tests: real processes and real sockets.
