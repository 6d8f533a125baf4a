//! A room and its clients in one process.
