//! The Lua tables for players, their cameras and what they can use.

mod camera_rig;
mod camera_zone;
mod interactable;
mod interaction_ray;
mod player;
mod spawn_point;

pub use self::camera_rig::{CameraRig, call_camera_rig};
pub use self::camera_zone::{CameraZone, call_camera_zone};
pub use self::interactable::{Interactable, call_interactable};
pub use self::interaction_ray::{InteractionRay, call_interaction_ray};
pub use self::player::{Player, call_player};
pub use self::spawn_point::{SpawnPoint, call_spawn_point};
