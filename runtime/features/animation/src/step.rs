//! A step of the animators, which pauses at everything that scripts should hear of.

use core::iter::successors;

use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_pack::{Name, ObjectId};
use greybox_physics::{Physics, character};
use greybox_scene::Scene;
use greybox_scene::clocks::Clocks;

use crate::records::ClipEvent;
use crate::{Animation, Progress};

/// What a step of one animator has to tell.
pub struct Report<'a> {
    pub(crate) object: ObjectId,
    pub(crate) clip: Name,
    /// All of the clip's, passed or not.
    pub(crate) events: &'a [ClipEvent],
    pub(crate) progress: Progress,
}

impl<'a> Animation<'a> {
    /// Steps the animators from `next` on, until one has something to tell. `None` ends the step.
    #[inline(always)]
    pub fn next_report(
        &mut self,
        next: &mut usize,
        clocks: Clocks,
        physics: &mut Physics,
        scene: &mut Scene,
    ) -> Option<Report<'a>> {
        loop {
            let index = self.advance_uneventful(*next, clocks, &scene.objects)?;
            *next = index + 1;
            if let Some(report) = self.step_one(index, clocks, physics, scene) {
                return Some(report);
            }
        }
    }

    #[gate(animation, animators)]
    fn step_one(
        &mut self,
        index: usize,
        clocks: Clocks,
        physics: &mut Physics,
        scene: &mut Scene,
    ) -> Option<Report<'a>> {
        let progress = self.advance(index, &mut scene.objects)?;
        let (object, clip) = (self.animators[index].object, &self.clips[progress.clip]);
        if progress.root_motion != Vec3::ZERO {
            travel(object, progress.root_motion, clocks, physics, scene);
        }
        let events = &self.events[clip.events.range()];
        Some(Report { object, clip: clip.name, events, progress })
    }
}

/// `way` is in the object's own space. If it or an ancestor is a character, that walks there.
#[inline(never)]
fn travel(object: ObjectId, way: Vec3, clocks: Clocks, physics: &mut Physics, scene: &mut Scene) {
    let pose = scene.objects.world(object);
    let (from, to) = (pose.position, pose.place(way));
    let walker = successors(Some(object), |&it| scene.objects.parent(it))
        .find(|&it| physics.character(it).is_some());
    match walker.and_then(|walker| physics.character_mut(walker)) {
        // It cannot walk in a pause, and must not make up for that afterwards.
        Some(_) if clocks.contains(Clocks::PAUSED) => {}
        Some(character) => character::request_move(character, to - from),
        None => {
            let to = scene.keep_in_world(to);
            scene.objects.set_world_position(object, to);
        }
    }
}
