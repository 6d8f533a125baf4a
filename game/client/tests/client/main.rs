//! The whole game without a display, driven by the events that a window would send.

mod driver;
mod every_screen;
mod flags;
mod input;
mod menus;
mod replays;
mod rooms;
mod settings;
