//! Hardware-free game logic. It works on a pack's records where they lie.

#![no_std]
#![forbid(unsafe_code)]

pub mod blob_shadow;
pub mod camera;
pub mod fly_camera;
pub mod light;
pub mod objects;
pub mod portal;
pub mod room;
pub mod spin;
pub mod world;
