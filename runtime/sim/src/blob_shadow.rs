//! Laying a shadow on its floor. Nothing here changes the game, so a renderer may skip it.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_pack::mesh::{BlobShadow, Sphere};
use greybox_pack::object::Pose;
use greybox_pack::shadow::{Floor, FloorSearch};

use crate::collision::Colliders;
use crate::collision::math::{millimetres, upwards};
use crate::objects::Objects;

/// A floor this far above an object's origin still counts as below it.
const SINK: Fixed = millimetres(250);
/// The same for what moves. That may be the object's own body, around it.
const SINK_IN_MOVER: Fixed = millimetres(50);
/// A platform that has gone below everything else is still found from this far above.
const LEAST_DROP: Fixed = Fixed::from_bits(4 << 16);

/// The lowest that the shadow of something at `height` may lie.
#[inline(always)]
fn bottom(colliders: &Colliders, height: Fixed) -> Fixed {
    colliders.settings.lowest.min(height.saturating_sub(LEAST_DROP))
}

/// Holds every place where the disc may lie for an object at `position`. It is cheap, so that a
/// shadow that is out of view can do without [`pose`].
#[inline(always)]
pub fn bounds(shadow: &BlobShadow, colliders: &Colliders, position: Vec3) -> Sphere {
    let (y, half) = if shadow.floor.revision == FloorSearch::GIVEN {
        (shadow.floor.found.height, Fixed::ZERO)
    } else {
        let half: Fixed = (position.y >> 1) - (bottom(colliders, position.y) >> 1);
        (position.y - half, half.saturating_add(SINK))
    };
    Sphere { center: Vec3 { y, ..position }, radius: half.saturating_add(shadow.radius) }
}

/// Where the disc lies for its object at `position`, if there is a floor below.
#[inline(never)]
pub fn pose(
    shadow: &mut BlobShadow,
    colliders: &Colliders,
    objects: &Objects,
    position: Vec3,
) -> Option<Pose> {
    let (search, object) = (&mut shadow.floor, shadow.object);
    let mut floor = search.found;
    if search.revision != FloorSearch::GIVEN {
        // Halved, so that it is neither of the special values.
        let revision = colliders.floors_revision(objects) & (u32::MAX >> 1);
        let bottom = bottom(colliders, position.y);
        if search.revision != revision || search.position != position {
            floor = colliders.static_floor(position + upwards(SINK), bottom, object, objects);
            *search = FloorSearch { found: floor, position, revision };
        }
        let (from, bottom) = (position + upwards(SINK_IN_MOVER), bottom.max(floor.height));
        floor = colliders.moving_floor(from, bottom, object, objects).unwrap_or(floor);
    }
    if floor.height == Floor::NONE.height {
        return None;
    }
    let axes = if floor.normal.0[1] == Unit::ONE { Axes::IDENTITY } else { tilt(floor.normal)? };
    Some(Pose { position: Vec3 { y: floor.height, ..position }, axes, ..Pose::IDENTITY })
}

/// X and Z follow the slope.
#[inline(never)]
fn tilt(Direction([x, y, z]): Direction) -> Option<Axes> {
    let (across, _) = Vec3::from_bits([y.to_bits(), -x.to_bits(), 0]).split()?;
    let (along, _) = Vec3::from_bits([0, -z.to_bits(), y.to_bits()]).split()?;
    Some(Axes([across, Direction::Y, along]))
}
