//! What a project's files can say of this feature.

mod fly_camera;
mod lifetime;
mod spin;

pub(crate) use self::fly_camera::*;
pub(crate) use self::lifetime::*;
pub(crate) use self::spin::*;
