//! Replay files and desync reports.
