//! Volumes that take over the camera.

use greybox_gate::gate;
use greybox_pack::arithmetic::{dot, millimetres, saturating_times};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;

use crate::records::CameraZone;

/// The zone in charge reaches this much farther, so that the view does not flicker at its edge.
const STICKINESS: Fixed = millimetres(100);

/// The zone of highest priority around `point`. Among equals the `current` one stays, or else the
/// first wins.
#[gate(players, zones)]
pub(crate) fn choose<'z>(
    zones: &'z [CameraZone],
    objects: &mut Objects,
    point: Vec3,
    current: ObjectId,
) -> Option<&'z CameraZone> {
    let mut best: Option<&CameraZone> = None;
    for zone in zones {
        let is_current = zone.object == current;
        let outranks =
            |it: &CameraZone| (zone.priority, is_current) > (it.priority, it.object == current);
        if zone.enabled.is_on()
            && best.is_none_or(outranks)
            && objects.is_active(zone.object)
            && holds(zone, objects, point, if is_current { STICKINESS } else { Fixed::ZERO })
        {
            best = Some(zone);
        }
    }
    best
}

fn holds(zone: &CameraZone, objects: &mut Objects, point: Vec3, margin: Fixed) -> bool {
    let pose = objects.world(zone.object);
    let (offset, [x, y, z]) = (point - pose.position, pose.axes.0);
    let within = |axis, half: Fixed, scale| {
        dot(offset, axis).abs() - margin <= saturating_times(half, scale)
    };
    within(x, zone.half_size.x, pose.scale.x)
        && within(z, zone.half_size.z, pose.scale.z)
        && within(y, zone.half_size.y, pose.scale.y)
}
