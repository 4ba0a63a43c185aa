//! What every scene has, whatever its features.

pub(crate) mod camera;
pub(crate) mod hierarchy;
pub(crate) mod input;
pub(crate) mod roster;
