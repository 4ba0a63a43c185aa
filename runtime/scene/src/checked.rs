//! Conversions between spaces that give `None` where the engine's own would wrap round.
//!
//! They serve scripts, which are told of a result that does not fit.

use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};

use crate::objects::Objects;
use crate::records::Pose;

/// Half of the engine's range, so two such amounts can be added.
const HALF_RANGE: Fixed = Fixed::const_from_int(16_384);
/// The engine's range, less the error of [`Vec3::length`].
const LONGEST_WAY: Fixed = Fixed::const_from_int(32_750);
/// Three products of amounts below this stay within [`HALF_RANGE`].
const MODEST: Fixed = Fixed::const_from_int(64);

/// From one point to another, if it is short enough to be turned any way.
#[inline(never)]
pub fn way(from: Vec3, to: Vec3) -> Option<Vec3> {
    let way = combined(to, from, Fixed::checked_sub)?;
    (is_below(way, HALF_RANGE) || way.length() < LONGEST_WAY).then_some(way)
}

/// The object's world pose, if neither its position nor its scale has wrapped.
#[inline(never)]
pub fn world<'o>(objects: &'o mut Objects, id: ObjectId) -> Option<&'o Pose> {
    objects.world(id);
    let mut child = id;
    while let Some(parent) = objects.parent(child) {
        let (local, frame) = (objects.local(child), &objects.records[parent.index()].world);
        if !is_ordinary(frame, local.position) || !is_below(local.scale, MODEST) {
            product(local.scale, frame.scale)?;
            check_place(frame, local.position)?;
        }
        child = parent;
    }
    Some(&objects.records[id.index()].world)
}

/// As [`world`], and cheap for an object with no parent.
#[inline]
pub fn world_position(objects: &mut Objects, id: ObjectId) -> Option<Vec3> {
    match objects.parent(id) {
        Some(_) => world(objects, id).map(|pose| pose.position),
        None => Some(objects.local(id).position),
    }
}

/// Moves the object to a point of the world. With `None` it stays where it is.
#[inline]
pub fn set_world_position(objects: &mut Objects, id: ObjectId, point: Vec3) -> Option<()> {
    let local =
        objects.parent(id).map_or(Some(point), |parent| to_local(objects, parent, point))?;
    objects.set_position(id, local);
    Some(())
}

/// Where a point of the object's space lies in the world.
pub fn to_world(objects: &mut Objects, id: ObjectId, point: Vec3) -> Option<Vec3> {
    let pose = world(objects, id)?;
    if !is_ordinary(pose, point) {
        check_place(pose, point)?;
    }
    Some(pose.place(point))
}

/// Where a point of the world lies in the object's space. Shear is ignored.
#[inline(never)]
pub fn to_local(objects: &mut Objects, id: ObjectId, point: Vec3) -> Option<Vec3> {
    let pose = world(objects, id)?;
    let way = way(pose.position, point)?;
    let [x, y, z] = pose.axes.0.map(|axis| way.along(axis));
    divided(Vec3::new(x, y, z), pose.scale)
}

/// Component by component. A scale of zero cannot be undone, and changes nothing.
#[inline(never)]
pub(crate) fn divided(vector: Vec3, scale: Vec3) -> Option<Vec3> {
    combined(vector, scale, |part, by| match by == Fixed::ONE || by == Fixed::ZERO {
        true => Some(part),
        false => part.checked_div(by),
    })
}

/// Spares most points the products of [`check_place`].
#[inline(never)]
fn is_ordinary(pose: &Pose, point: Vec3) -> bool {
    is_below(point, MODEST) && is_below(pose.scale, MODEST) && is_below(pose.position, HALF_RANGE)
}

/// `None` if [`Pose::place`] would wrap.
#[inline(never)]
fn check_place(pose: &Pose, point: Vec3) -> Option<()> {
    // At a quarter of the size, nothing can wrap.
    let quarter = |vector: Vec3| Vec3::from_bits(vector.to_bits().map(|bits| bits >> 2));
    let small = quarter(pose.position) + pose.axes.apply(quarter(product(point, pose.scale)?));
    is_below(small, HALF_RANGE / 2).then_some(())
}

#[inline(never)]
fn product(a: Vec3, b: Vec3) -> Option<Vec3> {
    combined(a, b, Fixed::checked_mul)
}

#[inline(always)]
fn combined(a: Vec3, b: Vec3, f: impl Fn(Fixed, Fixed) -> Option<Fixed>) -> Option<Vec3> {
    let mut parts = [a.x, a.y, a.z];
    for (part, other) in parts.iter_mut().zip([b.x, b.y, b.z]) {
        *part = f(*part, other)?;
    }
    Some(Vec3::new(parts[0], parts[1], parts[2]))
}

/// `bound` is a power of two.
#[inline(always)]
fn is_below(vector: Vec3, bound: Fixed) -> bool {
    let [x, y, z] = vector.to_bits().map(i32::unsigned_abs);
    (x | y | z) < bound.to_bits() as u32
}
