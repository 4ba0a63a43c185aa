//! Animators, skins, timelines and particles.

mod clip_files;
mod clocks;
mod far_and_fast;
mod from_blender;
mod humanoid;
mod particles;
mod player_animator;
mod shape_keys;
mod skeletal;
mod skinning;
mod timeline;
mod transform;
