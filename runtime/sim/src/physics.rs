//! One step of everything that collides: platforms move, then bodies, then characters, then contacts are found.

use core::mem::take;

use greybox_pack::collider::{Character, ColliderFlags, ColliderId, RigidBody};
use greybox_pack::math::Unit;
use greybox_pack::object::ObjectId;
use greybox_pack::scene::{InPlace, Sections};

use crate::collision::Colliders;
use crate::collision::broad_phase::Sweep;
use crate::collision::touches::Touches;
use crate::component::range_of;
use crate::objects::Objects;
use crate::{character, rigid_body};

crate::components!(RigidBody);

/// The time that one step covers.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// In seconds.
    pub length: Unit,
    /// Steps a second.
    pub rate: i32,
}

impl Step {
    pub fn new(rate: u32) -> Self {
        Self { length: Unit::from_bits((1_u32 << 30).div_ceil(rate) as i32), rate: rate as i32 }
    }
}

pub struct Physics<'a> {
    pub colliders: Colliders<'a>,
    pub sweep: Sweep<'a>,
    pub touches: Touches<'a>,
    pub characters: &'a mut [Character],
    pub bodies: &'a mut [RigidBody],
    pub step: Step,
}

impl<'a> Physics<'a> {
    /// Takes its records out of a pack's sections.
    pub fn new(sections: &mut Sections<InPlace<'a>>, steps_per_second: u32) -> Self {
        Self {
            colliders: Colliders::new(sections),
            sweep: Sweep::new(take(&mut sections.physics.sweep)),
            touches: Touches::new(take(&mut sections.physics.touches)),
            characters: take(&mut sections.physics.characters),
            bodies: take(&mut sections.physics.bodies),
            step: Step::new(steps_per_second),
        }
    }

    /// Returns how many pairs the broad phase has found.
    #[inline(never)]
    pub fn advance(&mut self, objects: &mut Objects) -> u32 {
        let Self { colliders, sweep, touches, characters, bodies, step } = self;
        colliders.sync(objects);
        if !bodies.is_empty() {
            rigid_body::move_kinematic(bodies, colliders, objects, *step);
            colliders.sync(objects);
            rigid_body::move_loose(bodies, colliders, objects, *step);
        }
        for it in characters.iter_mut() {
            colliders.sync(objects);
            character::step(it, colliders, objects, bodies, *step);
        }
        colliders.sync(objects);
        touches.review(colliders);
        let pairs = sweep.find_pairs(colliders, &mut |colliders, pair| {
            wake_sleeper(colliders, pair);
            touches.offer(colliders, objects, pair);
        });
        colliders.settle();
        pairs
    }

    pub fn character(&self, object: ObjectId) -> Option<&Character> {
        self.characters.iter().find(|it| it.object == object)
    }

    pub fn character_mut(&mut self, object: ObjectId) -> Option<&mut Character> {
        self.characters.iter_mut().find(|it| it.object == object)
    }

    /// Gives an object that is being spawned the records of its prefab.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        self.colliders.reset(object, template);
        if let (Some(fresh), Some(own)) =
            (self.character(template).copied(), self.character_mut(object))
        {
            *own = Character { object, collider: own.collider, ..fresh };
        }
        for (own, template) in range_of(self.bodies, object).zip(range_of(self.bodies, template)) {
            let collider = self.bodies[own].collider;
            self.bodies[own] = RigidBody { object, collider, ..self.bodies[template] };
        }
    }
}

/// A sleeping body wakes when a solid beside it has changed.
#[inline]
fn wake_sleeper(colliders: &mut Colliders, [a, b]: [ColliderId; 2]) {
    let either = colliders.flags(a) | colliders.flags(b);
    if either & (ColliderFlags::ASLEEP | ColliderFlags::TRIGGER) == ColliderFlags::ASLEEP {
        colliders.set_asleep(a, false);
        colliders.set_asleep(b, false);
    }
}
