//! What a project's files can say of this feature.

mod character_controller;
mod collider;
mod rigid_body;
mod settings;

pub(crate) use self::character_controller::*;
pub(crate) use self::collider::*;
pub(crate) use self::rigid_body::*;
pub(crate) use self::settings::*;
