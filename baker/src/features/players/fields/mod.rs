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

pub(crate) use self::camera_rig::*;
pub(crate) use self::camera_zone::*;
pub(crate) use self::first_person_controller::*;
pub(crate) use self::interactable::*;
pub(crate) use self::interaction_ray::*;
pub(crate) use self::player_input::*;
pub(crate) use self::player_motor::*;
pub(crate) use self::spawn_point::*;
pub(crate) use self::third_person_controller::*;
