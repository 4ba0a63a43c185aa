//! What a project's files can say of this feature.

mod camera_rig;
mod camera_zone;
mod first_person_controller;
mod interactable;
mod interaction_ray;
mod player_input;
mod player_motor;
mod spawn_point;
mod third_person_controller;

pub use self::camera_rig::*;
pub use self::camera_zone::*;
pub use self::first_person_controller::*;
pub use self::interactable::*;
pub use self::interaction_ray::*;
pub use self::player_input::*;
pub use self::player_motor::*;
pub use self::spawn_point::*;
pub use self::third_person_controller::*;
