//! Telling a pickup that bobs in a floor from a trigger that drops onto one.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::percent;
use greybox_pack::math::Unit;
use greybox_scene::objects::Objects;

use super::query::Filter;
use super::{Colliders, contact};
use crate::records::collider::{ColliderFlags as Flags, ColliderId, TrailFlags};

/// What a trail keeps when its collider has a new home.
pub(super) const SETTINGS: TrailFlags = TrailFlags::MEETS_STATIC.union(TrailFlags::STRIKES_STATIC);
/// A parent's space rounds positions by up to this much.
const STILL: Fixed = Fixed::from_bits(64);
/// Rounding makes steady moves differ by up to this much.
const STEADY: Fixed = Fixed::from_bits(2);
/// A surface whose normal has a smaller Y than this is a wall.
const LEAST_UPRIGHT: Unit = percent(50);

impl Colliders<'_> {
    /// How far above its home it is, unless it has moved aside or by more than its own height.
    #[inline(never)]
    fn rise(&self, id: ColliderId) -> Option<Fixed> {
        let mover = &self.movers[id.index()];
        let away = self.shape(id).origin - mover.offset - self.trails[id.index()].home;
        let is_near = away.x.abs().max(away.z.abs()) <= STILL && away.y.abs() <= mover.reach.y * 2;
        (is_near && !self.flags(id).contains(Flags::BODY)).then_some(away.y)
    }

    /// Whether it still counts as standing where it is.
    #[inline(always)]
    pub(super) fn is_bobbing(&self, id: ColliderId) -> bool {
        self.trails[id.index()].flags.intersects(TrailFlags::STANDS | TrailFlags::BOBS)
            && self.rise(id).is_some()
    }

    /// For a trigger that has moved up or down. In the step before, it rose by `earlier`.
    #[inline(never)]
    pub(super) fn note_bobbing(&mut self, id: ColliderId, earlier: Fixed, objects: &Objects) {
        let trail = &self.trails[id.index()];
        let (mut flags, latest) = (trail.flags, trail.travel.y);
        if flags.intersects(TrailFlags::STANDS | TrailFlags::FLOWN) {
            return;
        }
        let gain = if earlier.is_negative() { earlier - latest } else { Fixed::ZERO };
        if let Some(rise) = self.rise(id) {
            if !flags.contains(TrailFlags::SURVEYED) {
                flags.insert(TrailFlags::SURVEYED);
                flags.set(TrailFlags::STANDS, self.stood_in_floor(id, rise, objects));
            }
            // One short move may be the end of a drop. After one that has eased off, it is a swing.
            let slows = latest.is_negative() && gain < -STEADY;
            let has_turned = latest.is_negative() && rise - latest > STILL;
            if slows && flags.contains(TrailFlags::EASED) || has_turned {
                flags.insert(TrailFlags::BOBS);
            }
            let eases = slows || gain < trail.gain - STEADY * 2;
            flags.set(TrailFlags::EASED, eases && flags.contains(TrailFlags::HASTENED));
            if gain > STEADY {
                flags.insert(TrailFlags::HASTENED);
            }
        } else {
            flags = (flags - TrailFlags::BOBS) | TrailFlags::FLOWN;
        }
        let trail = &mut self.trails[id.index()];
        (trail.flags, trail.gain) = (flags, gain);
    }

    /// Whether it was in a static floor when it was lower by `rise`.
    #[inline(always)]
    fn stood_in_floor(&self, id: ColliderId, rise: Fixed, objects: &Objects) -> bool {
        let (mut shape, reach, mut stood) = (self.posed(id, objects), self.reach(id), false);
        shape.origin.y -= rise;
        let window = self.window(shape.origin - reach, shape.origin + reach);
        self.gather_static(window, &Filter::blocking(self.get(id)), objects, &mut |piece| {
            stood |= contact::between(&shape, piece.shape, Fixed::ZERO, Fixed::ZERO)
                .is_some_and(|it| it.normal.0[1].abs() >= LEAST_UPRIGHT);
        });
        stood
    }
}
