//! Headless commands: SyncTest, bot, replay and benchmarks.
