//! Objects that move by themselves.

pub(crate) mod fields;
mod fly_camera;
mod spin;

use greybox_motion::records::MotionSections;

use crate::scene::Context;
use crate::storage::Growing;

pub(crate) fn bake(context: Context) -> MotionSections<Growing> {
    MotionSections { spins: spin::bake(context), fly_cameras: fly_camera::bake(context) }
}
