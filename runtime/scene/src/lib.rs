//! Objects, transforms, time and input: what every feature works on. It knows no hardware, no Lua
//! and no feature.

#![no_std]
#![cfg_attr(target_os = "psx", feature(optimize_attribute))]
#![forbid(unsafe_code)]

pub mod action;
pub mod angles;
pub mod camera;
pub mod checked;
pub mod clocks;
pub mod component;
pub mod floor;
pub mod input;
pub mod moment;
pub mod objects;
pub mod overflow;
pub mod parenting;
pub mod records;
pub mod roster;
pub mod sleep;
pub mod time;

use greybox_console::pad::{PORTS, Pad};
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::Vec3;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, ObjectId};

use crate::camera::Viewpoint;
use crate::input::Input;
use crate::objects::Objects;
use crate::overflow::{Limit, Overflows};
use crate::records::{Camera, SceneSections};
use crate::roster::Roster;
use crate::sleep::Sleep;
use crate::time::Time;

/// The part of a running scene that belongs to no feature.
pub struct Scene<'a> {
    /// The hierarchy, with each object's transform.
    pub objects: Objects<'a>,
    /// Which objects exist, and what they are called.
    pub roster: Roster<'a>,
    /// Sorted by object.
    pub cameras: &'a mut [Camera],
    /// Which objects rest while they are far away.
    pub sleep: Sleep<'a>,
    /// The pads, as this tick and this step see them.
    pub input: Input,
    /// The clocks, and the length of a step.
    pub time: Time,
    /// Where a full pool is reported.
    pub overflows: &'a dyn Overflows,
}

impl<'a> Scene<'a> {
    /// `input` is what the scene before has left, so that a button held through a load is no new
    /// press.
    pub fn new(
        sections: SceneSections<InPlace<'a>>,
        ticks_per_second: u32,
        mut input: Input,
        overflows: &'a dyn Overflows,
    ) -> Self {
        input.forget_step_edges();
        Self {
            objects: Objects::new(sections.objects),
            roster: Roster::new(sections.identities, sections.tags, sections.pools),
            cameras: sections.cameras,
            sleep: Sleep::new(sections.sleepers, sections.viewers),
            input,
            time: Time::new(ticks_per_second),
            overflows,
        }
    }

    /// Returns how many steps are due in this tick: one, unless the time scale has been changed.
    pub fn begin_tick(&mut self, pads: &[Pad; PORTS]) -> u32 {
        self.input.sample(pads);
        if self.time.is_stopped() {
            // The press that ends a pause is not meant for the game.
            self.input.forget_step_edges();
        }
        self.time.advance()
    }

    /// Through the first enabled camera, if there is one.
    #[inline(always)]
    pub fn viewpoint(&mut self) -> Option<Viewpoint> {
        Viewpoint::find(self.cameras, &mut self.objects)
    }

    /// Turns an object to these degrees, and remembers them, since many stand for one rotation.
    #[inline(always)]
    pub fn set_angles(&mut self, object: ObjectId, degrees: Vec3) {
        self.roster.identities[object.index()].angles = degrees;
        self.objects.set_known_rotation(object, angles::to_rotation(degrees));
    }

    /// The nearest position within the world. For what may travel for days, and would wrap round.
    #[inline(never)]
    pub fn keep_in_world(&self, position: Vec3) -> Vec3 {
        let reach = Vec3::splat(Fixed::const_from_int(WORLD_REACH));
        let kept = position.min(reach).max(-reach);
        if kept != position {
            self.overflows.count(Limit::WorldEdge, 1);
        }
        kept
    }

    /// Gives an object that is being spawned the camera and the sleep of its prefab's template.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.cameras, object, template);
        component::reset(self.sleep.sleepers, object, template);
    }
}
