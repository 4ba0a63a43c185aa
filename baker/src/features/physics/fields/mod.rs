//! What a project's files can say of this feature.

mod character_controller;
mod collider;
mod rigid_body;
mod settings;

pub use self::character_controller::*;
pub use self::collider::*;
pub use self::rigid_body::*;
pub use self::settings::*;
