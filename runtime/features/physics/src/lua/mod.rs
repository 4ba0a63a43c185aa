//! The Lua tables for colliders, characters and bodies, and what scripts hear of contacts.

mod casts;
mod character_controller;
mod collider;
mod contacts;
mod physics;
mod query;
mod rigid_body;

pub use self::character_controller::{CharacterController, call_character_controller};
pub use self::collider::{Collider, call_collider};
pub use self::contacts::deliver;
pub use self::physics::{Physics, call_physics};
pub use self::rigid_body::{RigidBody, call_rigid_body};
