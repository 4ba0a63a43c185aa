//! Objects that move or are removed by a simple rule, with no script.

#![no_std]
#![forbid(unsafe_code)]

mod fly_camera;
mod lifetime;
pub mod records;
mod spin;

use greybox_pack::ObjectId;
use greybox_pack::sections::InPlace;
use greybox_scene::clocks::Clocks;
use greybox_scene::{Scene, component};

use crate::records::{FlyCamera, Lifetime, MotionSections, Spin};

greybox_scene::components!(Lifetime);

/// A scene's spins, fly cameras and lifetimes.
pub struct Motion<'a> {
    spins: &'a [Spin],
    fly_cameras: &'a [FlyCamera],
    lifetimes: &'a mut [Lifetime],
}

impl<'a> Motion<'a> {
    /// From a loaded pack.
    pub fn new(sections: MotionSections<InPlace<'a>>) -> Self {
        Self {
            spins: sections.spins,
            fly_cameras: sections.fly_cameras,
            lifetimes: sections.lifetimes,
        }
    }

    /// Moves the objects that follow one of `clocks` on by a step.
    #[inline]
    pub fn step(&self, clocks: Clocks, scene: &mut Scene) {
        if !self.fly_cameras.is_empty() && clocks.contains(Clocks::GAME) {
            fly_camera::step(self.fly_cameras, scene);
        }
        if !self.spins.is_empty() {
            spin::step(self.spins, clocks, &mut scene.objects);
        }
    }

    /// Takes a step from the lifetimes, and says whether [`Self::next_expired`] has anything to give.
    #[inline]
    pub fn age(&mut self, scene: &Scene) -> bool {
        !self.lifetimes.is_empty() && lifetime::step(self.lifetimes, &scene.objects)
    }

    /// The next object whose time has run out, which the caller must destroy. `next` starts at 0.
    #[inline]
    pub fn next_expired(&self, next: &mut usize, scene: &Scene) -> Option<ObjectId> {
        lifetime::next_expired(self.lifetimes, next, scene)
    }

    /// Gives an object that is being spawned the whole lifetime of its prefab's template.
    #[inline]
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.lifetimes, object, template);
    }
}
