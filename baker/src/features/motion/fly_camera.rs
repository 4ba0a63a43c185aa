//! Objects that the pad flies.

use greybox_pack::object::FlyCamera;

use crate::fixed;
use crate::pipeline::Bake;

pub fn bake(bake: &mut Bake) {
    for (entry, camera) in bake.hierarchy.with(|it| &it.fly_camera) {
        bake.sections.fly_cameras.push(FlyCamera {
            object: entry.id,
            enabled: true.into(),
            stride: fixed::number(camera.speed / bake.ticks_per_second),
            turn: fixed::number(camera.turn_speed / bake.ticks_per_second),
        });
    }
}
