//! The one crate that names every feature: the pack's sections, the world, the tick written out,
//! and the Lua API. It builds on the host, where tests run the very tick that the console runs.

#![no_std]
#![cfg_attr(target_os = "psx", feature(optimize_attribute))]
#![forbid(unsafe_code)]

pub mod api;
pub mod catalog;
mod commands;
mod frame;
pub mod instruments;
pub mod pack;
mod session;
pub mod stats;
mod world;

use greybox_console::pad::{Motors, PORTS};
use greybox_saves::CardPort;
use greybox_scene::overflow::Overflows;

#[cfg(target_os = "psx")]
pub use crate::frame::Drawing;
pub use crate::session::Session;
pub use crate::world::Game;

/// What a game needs of the machine: a clock, a log, a memory card, a count of overflows, and these.
pub trait Platform: CardPort + Overflows {
    /// Sets each pad's motors.
    fn vibrate(&self, motors: [Motors; PORTS]);

    /// Ends the game.
    fn quit(&self, status: i32) -> !;
}
