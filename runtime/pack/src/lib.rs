//! The container that the baker writes and the console reads in place, with the ids, limits and
//! fixed-point maths that all records share. It knows no feature.

#![no_std]
#![forbid(unsafe_code)]

pub mod arithmetic;
mod ids;
pub mod limits;
pub mod math;
mod name_hash;
pub mod sections;
pub mod stored;

pub use greybox_console::Fixed;
pub use greybox_names::Name;

pub use crate::ids::{ObjectId, Run, Switch};
pub use crate::name_hash::NameHash;
