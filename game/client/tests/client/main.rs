//! The whole game without a display, driven by the events that a window would send.

mod driver;
mod every_screen;
mod fit;
mod flags;
mod input;
mod keys;
mod layers;
mod members;
mod menus;
mod panels;
mod replays;
mod results;
mod rooms;
mod settings;
mod stray;
mod typing;
