//! Players, their cameras, and the things that they use.

mod camera_rig;
mod camera_zone;
pub(crate) mod fields;
mod interaction;
mod player;
mod spawn_point;
