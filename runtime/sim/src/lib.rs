//! Hardware-free game logic. It works on a pack's records where they lie.

#![no_std]
#![forbid(unsafe_code)]

pub mod angles;
pub mod audio;
pub mod blob_shadow;
pub mod camera;
pub mod component;
pub mod fly_camera;
pub mod input;
pub mod light;
pub mod music;
pub mod objects;
pub mod parenting;
pub mod portal;
pub mod record;
pub mod room;
pub mod roster;
pub mod save;
pub mod spin;
pub mod state;
pub mod time;
pub mod world;
