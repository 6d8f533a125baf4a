//! The lockstep and rollback clients, their links and a network emulator.
