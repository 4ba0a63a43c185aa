//! Objects that move by themselves.

pub(crate) mod fields;
mod fly_camera;
mod spin;
