//! Hardware-free game logic. It works on a pack's records where they lie.

#![no_std]
#![forbid(unsafe_code)]

pub mod angles;
pub mod animation;
pub mod audio;
pub mod blob_shadow;
pub mod camera;
pub mod camera_rig;
pub mod camera_zone;
pub mod character;
pub mod collision;
pub mod component;
pub mod curve;
pub mod fly_camera;
pub mod input;
pub mod interaction;
pub mod light;
pub mod music;
pub mod navigation;
pub mod objects;
pub mod parenting;
pub mod particle;
pub mod perception;
pub mod physics;
pub mod player;
pub mod record;
pub mod rigid_body;
pub mod room;
pub mod roster;
pub mod save;
pub mod spawn_point;
pub mod spin;
pub mod state;
pub mod surroundings;
pub mod time;
pub mod timeline;
pub mod ui;
pub mod world;
