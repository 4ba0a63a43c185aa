//! Canvases, and the fonts and string tables that they use.

mod canvas;
mod element;
mod font;
mod language;
mod surface;
mod values;

pub use canvas::*;
pub use element::*;
pub use font::*;
pub use language::*;
pub use surface::*;
pub use values::{Anchor, FileOr, Insets, Length, Named, Pixels};
