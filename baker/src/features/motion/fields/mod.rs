//! What a project's files can say of this feature.

mod fly_camera;
mod spin;

pub use self::fly_camera::*;
pub use self::spin::*;
