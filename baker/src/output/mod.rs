//! From baked scenes to the files that a console boots.

mod exe;

pub use exe::{ExeHeader, Program};
