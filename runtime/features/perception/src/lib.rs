//! Seeing, hearing and remembering.

#![no_std]
#![forbid(unsafe_code)]

mod events;
pub mod lua;
pub mod records;

use greybox_pack::arithmetic::{cosine, level_length, upwards};
use greybox_pack::math::Vec3;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::collision::Colliders;
use greybox_physics::collision::cast::Cast;
use greybox_physics::collision::query::Filter;
use greybox_scene::component::{self, range_of};
use greybox_scene::objects::Objects;

pub use crate::events::{Cursor, Event};
use crate::records::{Memory, Perceivable, Perceiver, PerceptionSections};

greybox_scene::components!(Perceiver, Perceivable);

/// A scene's perceivers, what they can notice, and what they remember.
pub struct Perception<'a> {
    /// Sorted by object.
    pub perceivers: &'a mut [Perceiver],
    pub(crate) perceivables: &'a mut [Perceivable],
    memories: &'a mut [Memory],
    /// Since the scene began. Perceivers take turns by it.
    steps: u32,
}

/// What has changed in one look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Seen,
    Lost,
    Heard,
    Forgotten,
}

impl<'a> Perception<'a> {
    /// From a loaded pack.
    pub fn new(sections: PerceptionSections<InPlace<'a>>) -> Self {
        Self {
            perceivers: sections.perceivers,
            perceivables: sections.perceivables,
            memories: sections.memories,
            steps: 0,
        }
    }

    /// The index of the object's perceiver.
    pub fn perceiver_of(&self, object: ObjectId) -> Option<usize> {
        range_of(self.perceivers, object).next()
    }

    pub(crate) fn memory(&mut self, perceiver: usize, perceivable: usize) -> &mut Memory {
        &mut self.memories[perceiver * self.perceivables.len() + perceivable]
    }

    /// What it knows of `target`, or else of the hostile thing that it has sensed last.
    #[inline(never)]
    pub fn known(&self, perceiver: usize, target: Option<ObjectId>) -> Option<(ObjectId, Vec3)> {
        let row =
            self.perceivables.iter().zip(&self.memories[perceiver * self.perceivables.len()..]);
        let is_meant = |it: &Perceivable| {
            target
                .map_or(it.own_faction as u16 & self.perceivers[perceiver].hostile != 0, |target| {
                    it.object == target
                })
        };
        let known = row.filter(|(it, memory)| memory.steps_left > 0 && is_meant(it));
        known
            .max_by_key(|(_, memory)| memory.steps_left)
            .map(|(it, memory)| (it.object, memory.position))
    }

    /// Once a step, notes who is making a noise by moving.
    #[inline(never)]
    pub(crate) fn listen(&mut self, objects: &mut Objects) {
        for it in self.perceivables.iter_mut().filter(|it| it.noise_range > 0) {
            if objects.is_asleep(it.object) {
                it.is_noisy = 0;
                continue;
            }
            let position = objects.world_position(it.object);
            let stride = level_length(position - core::mem::replace(&mut it.position, position));
            let is_fast = stride > it.noise_speed;
            // A long stride that comes from nowhere is a teleport.
            it.is_noisy = (is_fast && (stride < Fixed::ONE || it.is_fast != 0)).into();
            it.is_fast = is_fast.into();
        }
    }

    /// The first perceiver from `first` on whose turn it is in this step. They take turns by index.
    #[inline(always)]
    pub(crate) fn next_to_look(&self, first: usize, step: u32, objects: &Objects) -> Option<usize> {
        // Most have the interval of the one before, which saves a division.
        let (mut interval, mut wait) = (0, 0);
        for (index, own) in self.perceivers.iter().enumerate().skip(first) {
            if own.interval != interval || wait == 0 {
                interval = own.interval;
                let turn = step.wrapping_add(index as u32) % u32::from(interval);
                wait = if turn == 0 { 0 } else { u32::from(interval) - turn };
            } else {
                wait -= 1;
            }
            if wait == 0 && objects.is_awake(own.object) {
                return Some(index);
            }
        }
        None
    }

    /// Whether a noise that carries `range` reaches the perceiver.
    #[inline(never)]
    pub(crate) fn hears(
        &self,
        perceiver: usize,
        position: Vec3,
        range: Fixed,
        objects: &mut Objects,
    ) -> bool {
        let own = &self.perceivers[perceiver];
        let distance =
            (position - objects.world_position(own.object)).split().map_or(Fixed::ZERO, |it| it.1);
        own.enabled != 0 && objects.is_active(own.object) && distance < range.min(own.hearing_range)
    }

    /// A noise that `source` has made tells where that is.
    pub(crate) fn note(&mut self, perceiver: usize, source: ObjectId, position: Vec3) {
        let Perceiver { notices, memory_steps, .. } = self.perceivers[perceiver];
        if let Some(index) = range_of(self.perceivables, source)
            .find(|&it| self.perceivables[it].faction & notices != 0)
        {
            let memory = self.memory(perceiver, index);
            (memory.steps_left, memory.position) = (memory_steps, position);
        }
    }

    #[inline(never)]
    pub(crate) fn look(
        &mut self,
        perceiver: usize,
        perceivable: usize,
        colliders: &Colliders,
        objects: &mut Objects,
    ) -> Option<Change> {
        let (own, other) = (&self.perceivers[perceiver], &self.perceivables[perceivable]);
        let is_there = own.enabled != 0
            && other.faction & own.notices != 0
            && other.object != own.object
            && objects.is_active(other.object);
        let position = objects.world_position(other.object);
        let is_seen = is_there
            && sees(own, other.object, position + upwards(other.height), colliders, objects);
        let is_heard = is_there
            && other.is_noisy != 0
            && self.hears(perceiver, position, other.noise_range, objects);
        let memory = &mut self.memories[perceiver * self.perceivables.len() + perceivable];
        let before = *memory;
        (memory.is_seen, memory.is_heard) = (is_seen.into(), is_heard.into());
        if is_seen || is_heard {
            (memory.steps_left, memory.position) = (own.memory_steps, position);
        } else if before.is_seen == 0 {
            memory.steps_left = memory.steps_left.saturating_sub(own.interval.into());
        }
        match (before.is_seen != 0, is_seen) {
            (false, true) => Some(Change::Seen),
            (true, false) => Some(Change::Lost),
            (false, false) if is_heard && before.is_heard == 0 => Some(Change::Heard),
            _ => (before.steps_left > 0 && memory.steps_left == 0).then_some(Change::Forgotten),
        }
    }

    pub(crate) fn forget(&mut self, perceiver: usize) {
        (0..self.perceivables.len())
            .for_each(|other| *self.memory(perceiver, other) = bytemuck::Zeroable::zeroed());
    }

    /// Gives an object that is being spawned the state of its template, and wipes all memories of
    /// it.
    #[inline(never)]
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.perceivers, object, template);
        component::reset(self.perceivables, object, template);
        range_of(self.perceivers, object).for_each(|own| self.forget(own));
        for own in range_of(self.perceivables, object) {
            (0..self.perceivers.len())
                .for_each(|other| *self.memory(other, own) = bytemuck::Zeroable::zeroed());
        }
    }
}

fn sees(
    own: &Perceiver,
    other: ObjectId,
    point: Vec3,
    colliders: &Colliders,
    objects: &mut Objects,
) -> bool {
    let origin = objects.world_position(own.object) + upwards(own.eye_height);
    if (point - origin).abs().largest() > own.sight_range {
        return false;
    }
    let Some((direction, length)) = (point - origin).split() else { return own.sight_range > 0 };
    if length > own.sight_range
        || -cosine(direction, objects.world(own.object).axes.0[2]) < own.cosine
    {
        return false;
    }
    let (ray, filter) = (
        Cast { origin, direction, length, radius: Fixed::ZERO },
        Filter { ignore: own.object, ..Filter::SOLIDS },
    );
    own.needs_line_of_sight == 0
        || colliders
            .cast(&ray, &filter, objects)
            .is_none_or(|hit| objects.is_within(hit.object, other))
}
