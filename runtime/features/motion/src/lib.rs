//! Objects that move by a simple rule, with no script.

#![no_std]
#![forbid(unsafe_code)]

mod fly_camera;
pub mod records;
mod spin;

use greybox_pack::sections::InPlace;
use greybox_scene::Scene;

use crate::records::{FlyCamera, MotionSections, Spin};

/// A scene's spins and fly cameras.
pub struct Motion<'a> {
    spins: &'a [Spin],
    fly_cameras: &'a [FlyCamera],
}

impl<'a> Motion<'a> {
    /// From a loaded pack.
    pub fn new(sections: MotionSections<InPlace<'a>>) -> Self {
        Self { spins: sections.spins, fly_cameras: sections.fly_cameras }
    }

    /// Moves their objects on by a step.
    #[inline]
    pub fn step(&self, scene: &mut Scene) {
        if !self.fly_cameras.is_empty() {
            fly_camera::step(self.fly_cameras, &mut scene.objects, &scene.input.step[0].pad);
        }
        if !self.spins.is_empty() {
            spin::step(self.spins, &mut scene.objects);
        }
    }
}
