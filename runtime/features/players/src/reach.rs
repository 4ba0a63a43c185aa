//! Whether a ray reaches and sees an interactable, and which of several it means.

use greybox_pack::arithmetic::{along, dot, millimetres, mul, percent};
use greybox_pack::math::{Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::collision::cast::Cast;
use greybox_physics::collision::query::Filter;
use greybox_physics::collision::{Colliders, contact};
use greybox_physics::convex::Convex;
use greybox_scene::objects::Objects;

use crate::records::Interactable;

/// A switch may be this deep in a wall and still be in sight.
const RECESS: Fixed = millimetres(50);
/// A player faces what is within 45° of straight ahead. This is the cosine.
const FACED: Unit = percent(70);
/// More than any rank that comes from a distance.
const TIER: Fixed = Fixed::const_from_int(2000);

/// Who is looking for something to use.
pub(crate) struct Viewer {
    pub cast: Cast,
    /// A player looks over a counter from here, even if its ray starts lower.
    pub eyes: Vec3,
    /// Its own collider is not in the way.
    pub user: ObjectId,
}

/// If the ray reaches the interactable: its rank, lowest first, and the point that it reaches.
/// One whose collider the ray hits comes first. With none, its origin or its middle must be near.
#[inline(never)]
pub(crate) fn approach(
    cast: &Cast,
    it: &Interactable,
    shape: Option<&Convex>,
    objects: &mut Objects,
) -> Option<(Fixed, Vec3)> {
    let Some(shape) = shape else {
        return pass_by(cast, it, objects.world_position(it.object)).or_else(|| {
            let pose = objects.world(it.object);
            pass_by(cast, it, pose.position + pose.axes.apply(it.outline.center))
        });
    };
    let nearest = || contact::nearest_point(shape, cast.origin);
    if cast.length == 0 {
        return pass_by(cast, it, nearest());
    }
    match cast.against(shape) {
        // A wide sphere starts out touching what is behind it.
        Some((distance, _))
            if distance == 0 && dot(nearest() - cast.origin, cast.direction) < 0 =>
        {
            None
        }
        Some((distance, normal)) => {
            Some((distance - cast.length, cast.at(distance) - along(normal, cast.radius)))
        }
        None => pass_by(cast, it, shape.origin),
    }
}

#[inline(never)]
fn pass_by(cast: &Cast, it: &Interactable, point: Vec3) -> Option<(Fixed, Vec3)> {
    let way = point - cast.origin;
    let ahead = dot(way, cast.direction);
    if ahead < 0 && cast.length > 0 {
        return None;
    }
    let miss = length(point - cast.at(ahead.clamp(Fixed::ZERO, cast.length)));
    if miss > it.radius + cast.radius {
        return None;
    }
    let penalty = if cast.length > 0 { ahead >> 3 } else { turn_penalty(cast, way, ahead) };
    Some((miss + penalty, point))
}

/// A player with no ray means what it faces or stands on, or else what is beside it, and only then
/// what is behind it.
fn turn_penalty(cast: &Cast, way: Vec3, ahead: Fixed) -> Fixed {
    let level = length(Vec3 { y: Fixed::ZERO, ..way });
    if level < cast.radius >> 1 {
        return Fixed::ZERO;
    }
    let tier = i32::from(ahead < mul(level, FACED)) + i32::from(ahead < 0);
    TIER * tier + (level - ahead) * 2
}

fn length(vector: Vec3) -> Fixed {
    vector.split().map_or(Fixed::ZERO, |it| it.1)
}

impl Viewer {
    /// Whether the point that the ray has reached is in sight, or else the nearest part of the
    /// thing's outline. The first may be sunk in the ground, or behind a counter.
    #[inline(never)]
    pub(crate) fn sees(
        &self,
        it: &Interactable,
        point: Vec3,
        colliders: &Colliders,
        objects: &mut Objects,
    ) -> bool {
        let filter = Filter { ignore: self.user, ..Filter::SOLIDS };
        is_clear([self.cast.origin, point], RECESS, it.object, &filter, colliders, objects) || {
            let pose = objects.world(it.object);
            let center = pose.position + pose.axes.apply(it.outline.center);
            let [x, y, z] = pose.axes.0.map(|axis| dot(self.eyes - center, axis));
            let half = it.outline.half_size;
            let nearest = center + pose.axes.apply(Vec3::new(x, y, z).min(half).max(-half));
            is_clear([self.eyes, nearest], Fixed::ZERO, it.object, &filter, colliders, objects)
        }
    }
}

/// The last `recess` metres do not count, nor do the colliders of `target` and its descendants.
#[inline(never)]
fn is_clear(
    [origin, end]: [Vec3; 2],
    recess: Fixed,
    target: ObjectId,
    filter: &Filter,
    colliders: &Colliders,
    objects: &Objects,
) -> bool {
    let Some((direction, length)) = (end - origin).split() else { return true };
    let length = (length - recess).max(Fixed::ZERO);
    let sight = Cast { origin, direction, length, radius: Fixed::ZERO };
    colliders.cast(&sight, filter, objects).is_none_or(|hit| objects.is_within(hit.object, target))
}
