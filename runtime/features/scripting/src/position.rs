//! An object's position as scripts see it.
//!
//! A script reads back the floats that it wrote, for as long as the engine leaves the object
//! there. So `position.y >= 2.2` holds after `position.y = 2.2`, and steps that are finer than the
//! engine's add up.

use greybox_float::{from_fixed, to_fixed};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::Scene;
use greybox_scene::records::ObjectFlags;
use greybox_script::Vector;

use crate::arguments::to_vec3;

/// Relative to its parent.
#[inline(always)]
pub fn get<'s>(scene: &'s mut Scene, id: ObjectId) -> &'s Vector {
    if !scene.objects.flags(id).contains(ObjectFlags::POSITION_KNOWN) {
        catch_up(scene, id);
    }
    &scene.roster.identities[id.index()].position
}

#[inline(never)]
fn catch_up(scene: &mut Scene, id: ObjectId) {
    let actual = scene.objects.local(id).position.to_bits().map(Fixed::from_bits);
    for (seen, actual) in scene.roster.identities[id.index()].position.iter_mut().zip(actual) {
        if to_fixed(*seen) != Some(actual) {
            *seen = from_fixed(actual);
        }
    }
    scene.objects.set_flag(id, ObjectFlags::POSITION_KNOWN, true);
}

/// Moves an object that is not static. `None` if the position is out of range.
#[inline(never)]
pub(crate) fn set(scene: &mut Scene, id: ObjectId, position: &Vector) -> Option<()> {
    scene.objects.set_position(id, to_vec3(position)?);
    scene.objects.set_flag(id, ObjectFlags::POSITION_KNOWN, true);
    scene.roster.identities[id.index()].position = *position;
    Some(())
}

/// A shorter way to move most objects. With `None` nothing has changed.
#[inline(always)]
pub fn set_childless(scene: &mut Scene, id: ObjectId, position: &Vector) -> Option<()> {
    let actual = to_vec3(position)?;
    *scene.objects.lend_position(id, ObjectFlags::POSITION_KNOWN)? = actual;
    scene.roster.identities[id.index()].position = *position;
    Some(())
}
