//! The way that each collider has come in a step, so that a fast one misses nothing on it.
//!
//! Bodies and characters say how they moved. Whatever else has changed place may have been put
//! there, so a long move counts as travel only if the moves of two steps in a row are alike.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_scene::objects::Objects;

use super::Colliders;
use super::bobbing::SETTINGS;
use crate::records::collider::{ColliderFlags as Flags, ColliderId, Trail, TrailFlags};

/// Metres along an axis. A longer move in one step is always a teleport.
const LONGEST_TRAVEL: Fixed = Fixed::const_from_int(64);

impl Colliders<'_> {
    /// Whether a script hears of contacts.
    #[inline(always)]
    pub fn has_trails(&self) -> bool {
        !self.trails.is_empty()
    }

    /// Takes note of where new colliders are, before their scripts first move them.
    #[gate(physics, trails)]
    pub fn note_arrivals(&mut self, objects: &mut Objects) {
        if self.switches != Some(objects.switches()) {
            self.sync(objects);
        }
    }

    /// Works out the paths of this step, and widens the bounds of the fast colliders to cover
    /// theirs. Returns whether it has widened any.
    #[gate(physics, trails)]
    pub(crate) fn trace(&mut self, objects: &Objects) -> bool {
        let mut has_swept = false;
        for place in 0..self.changed.len {
            let index = self.changed.get(place).index();
            let (record, trail) = (&mut self.records[index], &mut self.trails[index]);
            let (mover, piece) = (&self.movers[index], &self.pieces[index]);
            let is_renewed = record.flags.contains(Flags::RENEWED);
            let is_driven = trail.step == self.step && trail.flags.contains(TrailFlags::DRIVEN);
            let shift = if is_driven { trail.travel } else { piece.origin - mover.before };
            // Up to this far, its shapes before and after leave no gap between them.
            let short = piece.thinnest();
            let length = shift.longest();
            let is_next = trail.step.wrapping_add(1) == self.step && !is_renewed;
            let has_leapt = trail.flags.contains(TrailFlags::LEAPT);
            let (mut has_arrived, mut is_leap) = (is_renewed, false);
            trail.path = if is_driven || length <= short {
                shift
            } else if is_next
                && length <= LONGEST_TRAVEL
                && (shift - trail.travel).longest() <= length >> 1
            {
                // So the last move was travel too, and has yet to be searched.
                has_arrived = has_leapt;
                if has_leapt { shift + trail.travel } else { shift }
            } else {
                (has_arrived, is_leap) = (true, true);
                Vec3::ZERO
            };
            if has_arrived {
                trail.home = piece.origin - mover.offset;
                trail.home.y -= trail.path.y;
                trail.flags &= SETTINGS;
            }
            let earlier = if is_next && !has_arrived { trail.travel.y } else { Fixed::ZERO };
            trail.flags.set(TrailFlags::LEAPT, is_leap);
            trail.flags.set(TrailFlags::DRIVEN, is_driven);
            trail.travel = shift;
            trail.step = self.step;
            if length > short && trail.path != Vec3::ZERO {
                let (end, start) = (piece.origin, piece.origin - trail.path);
                let (min, max) = (start.min(end) - mover.reach, start.max(end) + mover.reach);
                record.bounds = super::window(&self.settings.grid, min, max).bounds();
                record.flags.insert(Flags::SWEPT);
                has_swept = true;
            }
            if trail.flags.contains(TrailFlags::STRIKES_STATIC)
                && record.flags.contains(Flags::TRIGGER | Flags::LISTENS | Flags::LIVE)
                && !trail.path.y.is_zero()
            {
                self.note_bobbing(ColliderId(index as u16), earlier, objects);
            }
        }
        has_swept
    }

    /// Undoes the widening of [`Self::trace`].
    #[gate(physics, trails)]
    pub(crate) fn narrow_bounds(&mut self) {
        for place in 0..self.changed.len {
            let index = self.changed.get(place).index();
            if self.records[index].flags.contains(Flags::SWEPT) {
                self.records[index].flags.remove(Flags::SWEPT);
                self.put(index, self.pieces[index].origin);
            }
        }
    }

    fn latest_trail(&self, id: ColliderId) -> Option<&Trail> {
        self.trails.get(id.index()).filter(|it| it.step == self.step)
    }

    /// The way that it has come in this step.
    #[inline(never)]
    pub(super) fn path(&self, id: ColliderId) -> Vec3 {
        self.latest_trail(id).map_or(Vec3::ZERO, |it| it.path)
    }

    /// Whether it is fast, and nothing solid has been able to stop it.
    pub(super) fn is_unstoppable(&self, id: ColliderId) -> bool {
        self.flags(id).contains(Flags::SWEPT)
            && !self.trails[id.index()].flags.contains(TrailFlags::DRIVEN)
    }

    /// What a dynamic collider that listens makes of static solids in this step.
    #[inline(never)]
    pub(super) fn regard(&self, id: ColliderId) -> Regard {
        let trail = &self.trails[id.index()];
        if !self.flags(id).contains(Flags::TRIGGER)
            || trail.flags.contains(TrailFlags::MEETS_STATIC)
        {
            return Regard::Overlapped;
        }
        let is_flying = self.path(id) != Vec3::ZERO && !self.is_bobbing(id);
        match is_flying && trail.flags.contains(TrailFlags::STRIKES_STATIC) {
            true => Regard::Struck,
            false => Regard::Ignored,
        }
    }
}

/// Which static solids a collider begins contacts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Regard {
    Overlapped,
    Struck,
    Ignored,
}
