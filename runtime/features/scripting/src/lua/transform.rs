//! The `Transform` table.

use greybox_float::{from_fixed, is_zero};
use greybox_gate::gate;
use greybox_pack::math::{Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::{Scene, angles, checked};
use greybox_script::{Float, Result, Unwind, Value, Vector, Vm, lua_table};

use crate::arguments::{ObjectArguments, angles_argument, give_vec3, vec3_argument};
use crate::fields::OUT_OF_RANGE;
use crate::objects::Field;
use crate::position;

lua_table! {
    /// Moving and turning objects that are not static.
    pub enum Transform as "Transform", methods {
        /// Adds `offset` to the position.
        fn Translate(object: "GameObject", offset: "Vector3");
        /// Moves the object along its own axes: `Vector3(0, 0, -1)` is a metre forward.
        fn Move(object: "GameObject", offset: "Vector3");
        /// Turns the object about its own axes.
        fn Rotate(object: "GameObject", degrees: "Vector3");
        /// Turns the object so that it faces a point of the world, and stays level.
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
    let objects = &mut scene.objects;
    match function {
        Transform::Translate => {
            let offset = vm.vector_argument(1)?;
            translate(scene, vm, object, &offset)?
        }
        Transform::Move => {
            let offset = turned(objects.local(object).rotation.axes().0, vm.vector_argument(1)?);
            translate(scene, vm, object, &offset)?
        }
        Transform::Rotate => {
            let turn = angles::to_rotation(angles_argument(vm, 1)?);
            objects.set_rotation(object, objects.local(object).rotation.then_local(turn))
        }
        _ => {
            let (point, origin) = (vec3_argument(vm, 1)?, checked::world_position(objects, object));
            let way = origin.and_then(|it| checked::way(it, point)).ok_or_else(|| too_far(vm))?;
            if way != Vec3::ZERO {
                objects.set_world_rotation(object, angles::facing(way));
            }
        }
    }
    Ok(0)
}

#[inline(never)]
fn translate(scene: &mut Scene, vm: &mut Vm, object: ObjectId, offset: &Vector) -> Result<()> {
    let mut moved = *position::get(scene, object);
    moved.iter_mut().zip(offset).for_each(|(part, &step)| *part = (Float(*part) + Float(step)).0);
    position::set(scene, object, &moved).ok_or_else(|| {
        let name = Value::name(Field::Position.name());
        vm.new_vector(moved).map_or_else(|full| full, |it| vm.fail(OUT_OF_RANGE, &[name, it]))
    })
}

/// Floats keep a step that is finer than the engine's.
#[inline(never)]
fn turned(axes: [Direction; 3], offset: Vector) -> Vector {
    let mut sum = [0.0; 3];
    for (axis, length) in axes.into_iter().zip(offset).filter(|(_, length)| !is_zero(*length)) {
        for (part, share) in sum.iter_mut().zip(axis.times(Fixed::ONE).to_bits()) {
            *part = (Float(*part) + Float(from_fixed(Fixed::from_bits(share))) * Float(length)).0;
        }
    }
    sum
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
