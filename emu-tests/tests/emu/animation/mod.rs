//! Animators, skins, timelines and particles.

mod clocks;
mod far_and_fast;
mod particles;
mod player_animator;
mod skeletal;
mod skinning;
mod timeline;
mod transform;
