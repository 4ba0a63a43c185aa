//! Runs Greybox games without a window, in any PlayStation libretro core.
//!
//! A [`Machine`] is an emulated console. A [`Session`] is a machine that runs a Greybox program:
//! it feeds the pads tick by tick and collects what the program reports.

mod audio;
mod error;
mod input;
mod libretro;
mod machine;
mod media;
mod pad;
mod screenshot;
mod session;
mod stats;
mod symbols;

pub use audio::Audio;
pub use error::{Error, Result};
pub use input::InputScript;
pub use libretro::take_stdout;
pub use machine::{BIOS_BYTES, CARD_BYTES, Machine, Options};
pub use pad::{Button, PadKind, PadState};
pub use screenshot::{Rgb, Screenshot};
pub use session::{Sample, Session};
pub use stats::stats_json;
pub use symbols::{FindProgram, LuaPlace};
