//! Objects that move or are removed by themselves.

pub(crate) mod fields;
mod fly_camera;
mod lifetime;
mod spin;

use greybox_motion::records::MotionSections;

use crate::scene::Context;
use crate::storage::Growing;

pub(crate) fn bake(context: Context) -> MotionSections<Growing> {
    MotionSections {
        spins: spin::bake(context),
        fly_cameras: fly_camera::bake(context),
        lifetimes: lifetime::bake(context),
    }
}
