//! Reading curves, and moving objects by them.

use greybox_pack::math::{self, Quat, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::angles;
use greybox_scene::moment::Moment;
use greybox_scene::objects::Objects;
use greybox_scene::records::Transform;

use crate::records::curve::{Curves, Key};

/// Interpolates `keys` at `time`. The first key holds before it, and the last after it. `None` if
/// there are no keys.
#[inline(never)]
pub fn value(keys: &[Key], time: Moment) -> Option<[i32; 4]> {
    let next = keys.partition_point(|key| key.time <= time);
    let from = keys.get(next.saturating_sub(1))?;
    let Some(to) = keys.get(next).filter(|_| next > 0) else { return Some(from.value) };
    let share = math::fraction((time.0 - from.time.0) as u32, (to.time.0 - from.time.0) as u32);
    Some(mix(from.value, to.value, from.easing.apply(Fixed::from_bits(share.to_bits() >> 14))))
}

#[inline(never)]
fn mix(mut from: [i32; 4], to: [i32; 4], share: Fixed) -> [i32; 4] {
    for (from, to) in from.iter_mut().zip(to).filter(|(from, to)| **from != *to) {
        // Halved first, since the two can be farther apart than 32 bits hold.
        let half_way = i64::from((to >> 1) - (*from >> 1)) * i64::from(share.to_bits());
        *from = from.wrapping_add((half_way >> 15) as i32);
    }
    from
}

pub(crate) fn vector(keys: &[Key], time: Moment) -> Option<Vec3> {
    value(keys, time).map(|[x, y, z, _]| Vec3::from_bits([x, y, z]))
}

/// The parts of a transform that some curves have keys for.
#[derive(Clone, Copy, Debug)]
pub struct PartialTransform {
    pub(crate) position: Option<Vec3>,
    pub(crate) rotation: Option<Quat>,
    pub(crate) scale: Option<Vec3>,
}

impl PartialTransform {
    /// Samples `curves`, whose runs index `keys`.
    #[inline(never)]
    pub fn at(keys: &[Key], curves: &Curves, time: Moment) -> Self {
        let keyed = |run: greybox_pack::Run| keys.get(run.range()).filter(|_| run.count > 0);
        let rotation = match keyed(curves.angles) {
            Some(keys) => vector(keys, time).map(angles::to_rotation),
            None => keyed(curves.rotation).and_then(|it| value(it, time)).map(Quat::normalized),
        };
        Self {
            position: keyed(curves.position).and_then(|keys| vector(keys, time)),
            rotation,
            scale: keyed(curves.scale).and_then(|keys| vector(keys, time)),
        }
    }

    /// Makes it relative to `home`: along that one's own axes, but without its scale.
    #[inline(never)]
    pub(crate) fn start_from(&mut self, home: &Transform) {
        let is_turned = home.rotation != Quat::IDENTITY;
        if let Some(position) = &mut self.position {
            let offset = if is_turned { home.rotation.axes().apply(*position) } else { *position };
            *position = home.position + offset;
        }
        if let Some(rotation) = self.rotation.as_mut().filter(|_| is_turned) {
            *rotation = home.rotation.then_local(*rotation);
        }
        self.scale = self.scale.map(|scale| scale.times(home.scale));
    }

    /// Goes `share` of the way to `other`.
    #[inline(never)]
    pub(crate) fn approach(&mut self, other: &Transform, share: Fixed) {
        for (own, other) in [(&mut self.position, other.position), (&mut self.scale, other.scale)] {
            *own = own.map(|own| own + (other - own).scaled(share));
        }
        if let Some(own) = &mut self.rotation {
            let (from, to) = (own.0.map(Unit::to_bits), other.rotation.0.map(Unit::to_bits));
            let agreement: i32 = from.iter().zip(to).map(|(&a, b)| math::high(a, b)).sum();
            let to = if agreement < 0 { to.map(i32::wrapping_neg) } else { to };
            *own = Quat::normalized(mix(from, to, share));
        }
    }

    /// Sets the object's local transform. What has not changed is not written, so that the object's
    /// cached world pose stays valid.
    #[inline(never)]
    pub fn apply(&self, objects: &mut Objects, id: ObjectId) {
        if let Some(position) = self.position.filter(|&it| it != objects.local(id).position) {
            objects.set_position(id, position);
        }
        if let Some(rotation) = self.rotation.filter(|&it| it != objects.local(id).rotation) {
            objects.set_rotation(id, rotation);
        }
        if let Some(scale) = self.scale.filter(|&it| it != objects.local(id).scale) {
            objects.set_scale(id, scale);
        }
    }
}
