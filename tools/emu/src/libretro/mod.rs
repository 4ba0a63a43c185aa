//! The libretro C interface, behind safe types. All of the harness's `unsafe` is in here.

mod callbacks;
mod library;
mod stdout;

pub use callbacks::{Frontend, Picture, PixelFormat};
pub use library::{Core, Memory};
pub use stdout::take_stdout;
