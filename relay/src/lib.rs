//! Matchmaking, rooms, the frame clock, the match log and hash checks.
