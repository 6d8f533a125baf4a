//! The plugin's promises, tried on a small game that is written the usual bevy_ggrs way.

mod main_world;
mod snapshots;
mod sparks;
mod synctest;
