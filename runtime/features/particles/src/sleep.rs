//! Emitters in rooms that are out of sight stand still, and go on where they left off.
//!
//! Only a steady stream from a static object sleeps, since that looks the same at any moment.

use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_render::rooms::{self, Extent, Rooms};
use greybox_scene::component::range_of;
use greybox_scene::objects::Objects;
use greybox_scene::records::ObjectFlags;

use crate::records::{Emitter, EmitterFlags as Flags, ParticleEffect, ParticleFlags};
use crate::surroundings::Surroundings;
use crate::{EMITTING, Particles, Pool};

/// While the camera stands still, emitters get a chance to fall asleep once in this many steps.
const REVIEW_STEPS: u32 = 64;

/// What it was like when the emitters were last reviewed.
#[derive(Default)]
pub(super) struct Review {
    step: u32,
    switches: u32,
    /// Where the camera may go. `None` if it was in no room, and all were woken.
    range: Option<Extent>,
}

impl Particles<'_> {
    /// Wakes the emitters that a camera at `eye` might see, and lets the others sleep.
    #[gate(particles, emitters)]
    pub fn follow_camera(&mut self, eye: Vec3, rooms: &Rooms, objects: &mut Objects) {
        if core::mem::replace(&mut self.review.switches, objects.switches()) != objects.switches() {
            for emitter in self.emitters[..self.first_spare]
                .iter_mut()
                .filter(|it| it.flags.contains(Flags::ASLEEP))
            {
                if !objects.is_active(emitter.object) {
                    wake(emitter, &mut self.pool);
                }
            }
        }
        let point = Extent { min: eye, max: eye };
        if self.steps - self.review.step >= REVIEW_STEPS
            || self.review.range.is_some_and(|it| !point.is_within(it.min, it.max))
        {
            self.review_emitters(eye, rooms, objects);
        }
    }

    /// The index of an object's emitter, for a script or a timeline that is about to use it. That
    /// wakes it, for a particle's life at least.
    pub fn wake_emitter_of(&mut self, object: ObjectId) -> Option<usize> {
        let index = range_of(self.emitters, object).next()?;
        let emitter = &mut self.emitters[index];
        wake(emitter, &mut self.pool);
        emitter.last_change = self.steps;
        Some(index)
    }

    #[inline(never)]
    fn review_emitters(&mut self, eye: Vec3, rooms: &Rooms, objects: &mut Objects) {
        (self.review.step, self.review.range) = (self.steps, Surroundings::range(eye, rooms.rooms));
        let near = self.review.range.and_then(|_| Surroundings::find(eye, rooms, objects));
        for emitter in
            self.emitters[..self.first_spare].iter_mut().filter(|it| it.flags.contains(EMITTING))
        {
            let effect = &self.effects[usize::from(emitter.effect)];
            if !objects.flags(emitter.object).contains(ObjectFlags::STATIC | ObjectFlags::ACTIVE) {
                emitter.last_change = self.steps;
                continue;
            }
            let extent = extent(emitter, effect);
            if near.as_ref().is_none_or(|near| near.include(&extent, rooms.rooms)) {
                wake(emitter, &mut self.pool);
            } else if !emitter.flags.contains(Flags::ASLEEP)
                && is_steady(emitter, effect, self.steps)
                // What is in no room, or in very many, is drawn from anywhere.
                && rooms::touched::<4>(rooms.rooms, &extent).is_some_and(|it| !it.is_empty())
            {
                emitter.flags.insert(Flags::ASLEEP);
                emitter.sleepers = core::mem::take(&mut emitter.count);
                (emitter.asleep_since, emitter.next_change) = (self.pool.now, u32::MAX);
            }
        }
    }
}

/// Bursts may be timed with something else, so they must keep their rhythm.
fn is_steady(emitter: &Emitter, effect: &ParticleEffect, steps: u32) -> bool {
    // Its object may have become active at any time since the last review.
    let warm_up = effect.delay as u32 + u32::from(effect.life[1]) + REVIEW_STEPS;
    effect.flags.contains(ParticleFlags::LOOPS)
        && effect.bursts.count == 0
        && emitter.count != 0
        && steps - emitter.last_change >= warm_up
}

#[inline(never)]
fn wake(emitter: &mut Emitter, pool: &mut Pool) {
    if emitter.flags.contains(Flags::ASLEEP) {
        emitter.flags.remove(Flags::ASLEEP);
        (emitter.count, emitter.next_change) = (emitter.sleepers, 0);
        let slept = pool.now.wrapping_sub(emitter.asleep_since);
        pool.retain(emitter, |it| {
            (it.launch, it.death) = (it.launch.wrapping_add(slept), it.death.wrapping_add(slept));
            Some(true)
        });
    }
}

/// The box that holds all of an emitter's particles.
#[inline]
pub(crate) fn extent(emitter: &Emitter, effect: &ParticleEffect) -> Extent {
    let spread = Fixed::from_bits(emitter.spread << (16 - effect.unit_bits));
    let [side, down, up] = effect.reach;
    let reach = |vertical: Fixed| Vec3::new(side, vertical, side) + Vec3::splat(spread);
    Extent { min: emitter.anchor - reach(down), max: emitter.anchor + reach(up) }
}
