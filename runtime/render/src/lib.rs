//! From a scene's visible objects to GPU packets. It draws a given view into a given viewport, and
//! changes no game state. On the host it has only the records, and what game logic does with them.
//!
//! A view's meshes are found (`portals`, `gather`) and worked out (`plan`, `cull`), then drawn a
//! cell at a time (`loops`). Faces that need clipping or splitting go through `near`. Features draw
//! through `billboard` in the world, and through `flat` and `sketch` on the screen.

#![no_std]
#![cfg_attr(target_os = "psx", feature(asm_experimental_arch))]

pub mod limits;
pub mod records;
pub mod rooms;
mod scenery;
pub mod skin;

#[cfg(target_os = "psx")]
pub mod billboard;
#[cfg(target_os = "psx")]
mod blob_shadow;
#[cfg(target_os = "psx")]
mod cull;
#[cfg(target_os = "psx")]
mod detail;
#[cfg(target_os = "psx")]
pub mod flat;
#[cfg(target_os = "psx")]
pub mod fog;
#[cfg(target_os = "psx")]
mod frame;
#[cfg(target_os = "psx")]
mod frustum;
#[cfg(target_os = "psx")]
mod gather;
#[cfg(target_os = "psx")]
mod lighting;
#[cfg(target_os = "psx")]
pub mod loops;
#[cfg(target_os = "psx")]
pub mod material;
#[cfg(target_os = "psx")]
mod morph;
#[cfg(target_os = "psx")]
pub mod near;
#[cfg(target_os = "psx")]
pub mod order;
#[cfg(target_os = "psx")]
mod placement;
#[cfg(target_os = "psx")]
mod plan;
#[cfg(target_os = "psx")]
mod portals;
#[cfg(target_os = "psx")]
pub mod queue;
#[cfg(target_os = "psx")]
mod renderer;
#[cfg(target_os = "psx")]
pub mod scratch;
#[cfg(target_os = "psx")]
pub mod screen;
#[cfg(target_os = "psx")]
pub mod sketch;
#[cfg(target_os = "psx")]
mod veil;
#[cfg(target_os = "psx")]
mod view;

pub use crate::scenery::{Drawables, Scenery};
#[cfg(target_os = "psx")]
pub use crate::{
    renderer::{Contributors, Counts, Renderer},
    screen::Viewport,
};
