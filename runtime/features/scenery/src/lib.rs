//! The Lua tables for what the renderer draws: cameras, lights, fog, portals and meshes.

#![no_std]
#![forbid(unsafe_code)]

mod camera;
mod fog;
mod light;
mod portal;
mod renderer;
mod screen;

pub use self::camera::{Camera, call_camera};
pub use self::fog::{Fog, call_fog};
pub use self::light::{Light, call_light};
pub use self::portal::{Portal, call_portal};
pub use self::renderer::{Renderer, call_renderer};
pub use self::screen::{Screen, call_screen};
