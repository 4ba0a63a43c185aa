//! The libretro C interface, behind safe types. All of the harness's `unsafe` is in here.

mod callbacks;
mod chatter;
mod globals;
mod library;

pub(crate) use callbacks::{Frontend, Picture, PixelFormat};
pub use chatter::take_stdout;
pub(crate) use library::Core;
