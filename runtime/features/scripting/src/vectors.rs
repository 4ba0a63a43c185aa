//! An object's vector fields as scripts see them.
//!
//! A script reads back the position that it wrote, for as long as the engine leaves the object
//! there. So `position.y >= 2.2` holds after `position.y = 2.2`, and steps that are finer than the
//! engine's add up.

use greybox_float::{from_fixed_parts, is_zero, refresh_parts};
use greybox_pack::ObjectId;
use greybox_pack::math::Vec3;
use greybox_scene::objects::Objects;
use greybox_scene::records::ObjectFlags;
use greybox_scene::{Scene, angles, checked};
use greybox_script::{Float, Vector};

use crate::arguments::{to_angles, to_vec3};
use crate::objects::Field;

/// The vectors are the first fields.
pub const COUNT: usize = Field::Up as usize + 1;

#[inline(always)]
fn is_position(scene: &Scene, id: ObjectId, field: usize) -> bool {
    field == Field::Position as usize
        || (field == Field::WorldPosition as usize && scene.objects.parent(id).is_none())
}

/// `field` is the number of a [`Field`] that is a vector. False for a world position that is out
/// of range.
#[inline(always)]
pub fn read(scene: &mut Scene, id: ObjectId, field: usize, parts: &mut Vector) -> bool {
    if field >= Field::Forward as usize {
        read_axis(&mut scene.objects, id, field, parts);
    } else if is_position(scene, id, field) {
        catch_up(scene, id, parts);
    } else {
        return read_other(scene, id, field, parts);
    }
    true
}

#[inline(never)]
fn catch_up(scene: &mut Scene, id: ObjectId, parts: &mut Vector) {
    scene.objects.set_flag(id, ObjectFlags::POSITION_KNOWN, true);
    let seen = &mut scene.roster.identities[id.index()].position;
    refresh_parts(bytemuck::cast_ref(&scene.objects.local(id).position), seen);
    *parts = *seen;
}

#[inline(never)]
fn read_axis(objects: &mut Objects, id: ObjectId, field: usize, parts: &mut Vector) {
    let axis = match field.checked_sub(Field::Right as usize) {
        Some(index) => objects.world_axis(id, index),
        None => -objects.world_axis(id, 2),
    };
    from_fixed_parts(bytemuck::cast_ref(&axis.to_vec3()), parts);
}

#[inline(never)]
fn read_other(scene: &mut Scene, id: ObjectId, field: usize, parts: &mut Vector) -> bool {
    let objects = &mut scene.objects;
    let vector = match Field::from_index(field) {
        Some(Field::Scale) => objects.local(id).scale,
        Some(Field::WorldPosition) => match checked::world_position(objects, id) {
            Some(position) => position,
            None => return false,
        },
        _ if objects.flags(id).contains(ObjectFlags::ANGLES_KNOWN) => {
            scene.roster.identities[id.index()].angles
        }
        _ => angles::of(objects.local(id).rotation),
    };
    from_fixed_parts(bytemuck::cast_ref(&vector), parts);
    true
}

/// False, with nothing changed, for a static object, a field that is only read or a value that is
/// out of range.
#[inline(always)]
pub fn write(scene: &mut Scene, id: ObjectId, field: usize, parts: &Vector) -> bool {
    if scene.objects.flags(id).contains(ObjectFlags::STATIC) {
        return false;
    }
    if field != Field::Rotation as usize {
        return write_length(scene, id, field, parts);
    }
    let mut degrees = Vec3::ZERO;
    let is_finite = to_angles(parts, &mut degrees);
    if is_finite {
        scene.set_angles(id, degrees);
    }
    is_finite
}

/// Adds to the position. False as for [`write`].
pub(crate) fn shift(scene: &mut Scene, id: ObjectId, offset: &Vector) -> bool {
    let mut moved = [0.0; 3];
    catch_up(scene, id, &mut moved);
    add(&mut moved, offset);
    write_length(scene, id, Field::Position as usize, &moved)
}

/// Adds `offset` to `sum`.
#[inline(always)]
pub fn add(sum: &mut Vector, offset: &Vector) {
    for axis in 0..3 {
        if !is_zero(offset[axis]) {
            sum[axis] = (Float(sum[axis]) + Float(offset[axis])).0;
        }
    }
}

#[inline(never)]
fn write_length(scene: &mut Scene, id: ObjectId, field: usize, parts: &Vector) -> bool {
    let Some(actual) = to_vec3(parts) else { return false };
    if is_position(scene, id, field) {
        scene.objects.set_position(id, actual);
        scene.objects.set_flag(id, ObjectFlags::POSITION_KNOWN, true);
        scene.roster.identities[id.index()].position = *parts;
    } else if field == Field::Scale as usize {
        scene.objects.set_scale(id, actual);
    } else {
        return field == Field::WorldPosition as usize
            && checked::set_world_position(&mut scene.objects, id, actual).is_some();
    }
    true
}
