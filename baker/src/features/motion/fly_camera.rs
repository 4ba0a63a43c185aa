//! Objects that the pad flies.

use greybox_motion::records::FlyCamera;

use crate::fixed;
use crate::scene::Context;

pub(crate) fn bake(context: Context) -> Vec<FlyCamera> {
    let mut fly_cameras = Vec::new();
    for (entry, camera) in context.hierarchy.with(|it| &it.fly_camera) {
        fly_cameras.push(FlyCamera {
            object: entry.id,
            enabled: true.into(),
            stride: fixed::number(camera.speed / context.ticks_per_second),
            turn: fixed::number(camera.turn_speed / context.ticks_per_second),
        });
    }
    fly_cameras
}
