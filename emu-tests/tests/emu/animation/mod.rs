//! Animators, skins, timelines and particles.

mod particles;
mod skeletal;
mod skinning;
mod timeline;
mod transform;
