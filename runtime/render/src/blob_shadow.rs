//! Laying a shadow on its floor. Nothing here changes the game, so a renderer may skip it.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{millimetres, upwards};
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_scene::floor::{Floor, Floors, Survey};
use greybox_scene::objects::Objects;

use crate::records::mesh::{BlobShadow, Sphere};
use crate::records::shadow::FloorSearch;

/// A floor this far above an object's origin still counts as below it.
const SINK: Fixed = millimetres(250);
/// The same for what moves. That may be the object's own body, around it.
const SINK_IN_MOVER: Fixed = millimetres(50);
/// A platform that has gone below everything else is still found from this far above.
const LEAST_DROP: Fixed = Fixed::from_bits(4 << 16);
/// How far an object may go along its floor, and towards or away from it, before the next search.
const FARTHEST_FOLLOWED: Fixed = millimetres(250);
const BOB: Fixed = millimetres(30);

/// The lowest that the shadow of something at `height` may lie.
#[inline(always)]
fn bottom(survey: &Survey, height: Fixed) -> Fixed {
    survey.lowest.min(height.saturating_sub(LEAST_DROP))
}

/// Sets the shadow's `pose` for its object at `position`, and returns whether there is a floor.
///
/// Before a search, `is_in_view` is asked about a sphere that holds wherever the disc may lie.
#[inline(always)]
pub(crate) fn lay(
    shadow: &mut BlobShadow,
    floors: &dyn Floors,
    survey: &Survey,
    objects: &Objects,
    position: Vec3,
    is_in_view: impl FnOnce(&Sphere) -> bool,
) -> bool {
    let mut floor = shadow.floor.found;
    if shadow.floor.revision != FloorSearch::GIVEN {
        // Halved, so that it is neither of the special values.
        let revision = survey.revision & (u32::MAX >> 1);
        match follow(shadow, position).filter(|_| shadow.floor.revision == revision) {
            Some(height) => floor.height = height,
            None if is_in_view(&column(shadow, survey, position)) => {
                search(shadow, floors, survey, objects, position);
                shadow.floor.revision = revision;
                floor = shadow.floor.found;
            }
            None => return false,
        }
        if survey.has_moving_floors {
            let from = position + upwards(SINK_IN_MOVER);
            let bottom = bottom(survey, position.y).max(floor.height);
            floor = floors.moving_floor(from, bottom, shadow.object, objects).unwrap_or(floor);
        }
    }
    shadow.pose.position = Vec3 { y: floor.height, ..position };
    let (Direction([x, _, z]), Direction([old_x, _, old_z])) = (floor.normal, shadow.floor.fitted);
    if x != old_x || z != old_z {
        shadow.floor.fitted = floor.normal;
        shadow.pose.axes = tilt(floor.normal).unwrap_or(Axes::IDENTITY);
    }
    floor.height != Floor::NONE.height
}

/// The height of the floor that was last found, while the object keeps its height above that and
/// is within half of the disc's radius of where it was. One that has stopped gets a new search.
#[inline(always)]
fn follow(shadow: &BlobShadow, position: Vec3) -> Option<Fixed> {
    let FloorSearch { found, slope, position: searched, .. } = &shadow.floor;
    let Vec3 { x, y, z } = position - *searched;
    let is_within = |value: Fixed, most: Fixed| value <= most && value >= -most;
    let (reach, laid) = ((shadow.radius >> 1_u32).min(FARTHEST_FOLLOWED), &shadow.pose.position);
    let has_stopped = position.x == laid.x && position.z == laid.z && (x != 0 || z != 0);
    if has_stopped || !is_within(x, reach) || !is_within(z, reach) {
        return None;
    }
    let rise =
        if found.normal.0[1] == Unit::ONE { Fixed::ZERO } else { slope[0] * x + slope[1] * z };
    is_within(y.wrapping_sub(rise), BOB).then(|| found.height + rise)
}

#[inline(never)]
fn column(shadow: &BlobShadow, survey: &Survey, position: Vec3) -> Sphere {
    let half = (position.y >> 1_u32) - (bottom(survey, position.y) >> 1_u32);
    let radius = half.saturating_add(SINK + shadow.radius);
    Sphere { center: position - upwards(half), radius }
}

#[inline(never)]
fn search(
    shadow: &mut BlobShadow,
    floors: &dyn Floors,
    survey: &Survey,
    objects: &Objects,
    position: Vec3,
) {
    let (from, bottom) = (position + upwards(SINK), bottom(survey, position.y));
    let found = floors.static_floor(from, bottom, shadow.object, objects);
    let Direction([x, y, z]) = found.normal;
    let upright = (y.to_bits() >> 16).max(1);
    shadow.floor.slope = [x, z].map(|part| Fixed::from_bits(-part.to_bits() / upright));
    shadow.floor.found = found;
    shadow.floor.position = position;
}

/// X and Z follow the slope.
#[inline(never)]
fn tilt(Direction([x, y, z]): Direction) -> Option<Axes> {
    let (across, _) = Vec3::from_bits([y.to_bits(), -x.to_bits(), 0]).split()?;
    let (along, _) = Vec3::from_bits([0, -z.to_bits(), y.to_bits()]).split()?;
    Some(Axes([across, Direction::Y, along]))
}
