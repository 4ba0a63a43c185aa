//! Canvases, and the fonts and string tables that they use.

mod canvas;
mod element;
mod font;
mod language;
mod surface;
mod values;

pub(crate) use canvas::*;
pub(crate) use element::*;
pub(crate) use font::*;
pub(crate) use language::*;
pub(crate) use surface::*;
pub(crate) use values::{Anchor, FileOr, Insets, Length, Named, Pixels};
