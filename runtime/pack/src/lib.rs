//! What the baker, the console and the harness must agree on: records, limits and number formats.

#![no_std]
#![forbid(unsafe_code)]

pub mod ai_behaviour;
pub mod animation;
pub mod api;
pub mod audio;
pub mod bytecode;
pub mod catalog;
pub mod cell;
pub mod collider;
pub mod collision_mesh;
pub mod convex;
pub mod curve;
pub mod host;
pub mod input;
pub mod instruments;
pub mod limits;
pub mod material;
pub mod math;
pub mod mesh;
pub mod music;
pub mod name_hash;
pub mod navigation;
pub mod object;
pub mod pad;
pub mod particle;
pub mod player;
pub mod room;
pub mod save;
pub mod scene;
pub mod script;
pub mod shadow;
pub mod skeleton;
pub mod stored;
pub mod timeline;
pub mod ui;

/// Metres, seconds and plain factors: ±32,768 in steps of 1/65,536.
pub type Fixed = fixed::types::I16F16;
