//! A project in, artefacts and diagnostics out. The baker never prints.

pub mod diagnostic;
pub mod import;
pub mod load;
pub mod lua;
pub mod output;
pub mod texture;
