//! The `Transform` table.

use greybox_float::{is_zero, multiply_fixed};
use greybox_gate::gate;
use greybox_pack::math::{Quat, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::records::ObjectFlags;
use greybox_scene::{Scene, angles, checked};
use greybox_script::{Float, Result, Unwind, Vector, Vm, lua_table};

use crate::arguments::{ObjectArguments, give_vec3, not_finite, to_angles, vec3_argument};
use crate::vectors;

lua_table! {
    /// Moving and turning objects that are not static.
    pub enum Transform as "Transform", methods {
        /// Adds `offset` to the position.
        fn Translate(object: "GameObject", offset: "Vector3");
        /// Moves the object along its own axes: `Vector3(0, 0, -1)` is a metre forward.
        /// The object's scale does not count, and its parents' does.
        fn Move(object: "GameObject", offset: "Vector3");
        /// Turns the object about its own axes.
        fn Rotate(object: "GameObject", degrees: "Vector3");
        /// Turns the object so that it faces a point of the world. It pitches towards a point above or
        /// below it, and never rolls. To [turn by yaw alone](scripts.md#moving-and-turning), give a point
        /// at its own height.
        fn LookAt(object: "GameObject", point: "Vector3");
        /// Where a point of the object's space lies in the world.
        fn ToWorld(object: "GameObject", point: "Vector3") -> "Vector3";
        /// Where a point of the world lies in the object's space.
        fn ToLocal(object: "GameObject", point: "Vector3") -> "Vector3";
    }
}

/// Serves a function of `Transform`.
#[gate(scripting, Transform)]
pub fn call_transform(scene: &mut Scene, vm: &mut Vm, function: Transform) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    if matches!(function, Transform::ToWorld | Transform::ToLocal) {
        return convert(scene, vm, object, function == Transform::ToWorld);
    }
    scene.require_dynamic(vm, object)?;
    if function == Transform::LookAt {
        let objects = &mut scene.objects;
        let (point, origin) = (vec3_argument(vm, 1)?, checked::world_position(objects, object));
        let way = origin.and_then(|it| checked::way(it, point)).ok_or_else(|| too_far(vm))?;
        if way != Vec3::ZERO {
            objects.set_world_rotation(object, angles::facing(way));
        }
        return Ok(0);
    }
    let mut offset = vm.vector_argument(1)?;
    let is_done = match apply_vector(scene, object, function as usize, &mut offset) {
        Applied::Offset => vectors::shift(scene, object, &offset),
        applied => applied == Applied::Done,
    };
    let problem = "{} takes it out of range: the engine's numbers are from -32768 to 32767";
    match function {
        _ if is_done => Ok(0),
        Transform::Rotate => Err(not_finite(vm, 1)),
        _ => Err(vm.bad_argument(1, problem, &[vm.argument(1)])),
    }
}

/// What [`apply_vector`] has made of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applied {
    /// It is of another function, or a mistake. Nothing has changed.
    Refused,
    /// The object has turned.
    Done,
    /// The vector is now what is to be added to the object's position.
    Offset,
}

/// Serves `Translate`, `Move` or `Rotate`, by its number.
#[inline(always)]
pub fn apply_vector(
    scene: &mut Scene,
    object: ObjectId,
    function: usize,
    parts: &mut Vector,
) -> Applied {
    match Transform::from_index(function) {
        Some(Transform::Translate) => {}
        Some(Transform::Move) => turn_offset(&scene.objects.local(object).rotation, parts),
        Some(Transform::Rotate) if rotate(scene, object, parts) => return Applied::Done,
        _ => return Applied::Refused,
    }
    Applied::Offset
}

/// Floats keep a step that is finer than the engine's.
#[inline(always)]
fn turn_offset(rotation: &Quat, offset: &mut Vector) {
    if rotation.is_yaw() {
        let [x, _, z] = *offset;
        let Vec3 { x: cosine, z: minus_sine, .. } = rotation.yaw_axes().0[0].to_vec3();
        offset[0] = multiply_fixed(z, -minus_sine);
        offset[2] = multiply_fixed(z, cosine);
        if !is_zero(x) {
            add_along(rotation, 0, x, offset);
        }
    } else {
        tilt_offset(rotation, offset);
    }
}

/// Adds `length` along one of a rotation's axes.
#[gate(scripting, Transform)]
fn add_along(rotation: &Quat, axis: usize, length: f32, offset: &mut Vector) {
    for (part, share) in offset.iter_mut().zip(rotation.axis(axis).to_vec3().to_bits()) {
        if share != 0 {
            *part = (Float(*part) + Float(multiply_fixed(length, Fixed::from_bits(share)))).0;
        }
    }
}

#[gate(scripting, Transform)]
fn tilt_offset(rotation: &Quat, offset: &mut Vector) {
    let lengths = core::mem::take(offset);
    for (axis, length) in lengths.into_iter().enumerate().filter(|(_, it)| !is_zero(*it)) {
        add_along(rotation, axis, length, offset);
    }
}

#[gate(scripting, Transform)]
fn rotate(scene: &mut Scene, object: ObjectId, parts: &Vector) -> bool {
    let mut degrees = Vec3::ZERO;
    if scene.objects.flags(object).contains(ObjectFlags::STATIC) || !to_angles(parts, &mut degrees)
    {
        return false;
    }
    let (objects, turn) = (&mut scene.objects, angles::to_rotation(degrees));
    let rotation = objects.local(object).rotation;
    objects.set_rotation(
        object,
        if turn.is_yaw() { rotation.then_yaw(turn) } else { rotation.then_local(turn) },
    );
    true
}

/// `ToWorld` or `ToLocal`.
#[inline(never)]
fn convert(scene: &mut Scene, vm: &mut Vm, object: ObjectId, to_world: bool) -> Result<u32> {
    let convert = if to_world { checked::to_world } else { checked::to_local };
    let point = convert(&mut scene.objects, object, vec3_argument(vm, 1)?);
    point.ok_or_else(|| too_far(vm)).and_then(|point| give_vec3(vm, point))
}

#[cold]
fn too_far(vm: &mut Vm) -> Unwind {
    vm.bad_argument(1, "{} is too far from the object for the engine's numbers", &[vm.argument(1)])
}
