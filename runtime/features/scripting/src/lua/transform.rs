//! The `Transform` table.

use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_scene::{Scene, angles};
use greybox_script::{Result, Vm, lua_table};

use crate::arguments::{ObjectArguments, give_vec3, vec3_argument};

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
    let (object, vector) = (scene.object_argument(vm, 0)?, vec3_argument(vm, 1)?);
    if !matches!(function, Transform::ToWorld | Transform::ToLocal) {
        scene.require_dynamic(vm, object)?;
    }
    let objects = &mut scene.objects;
    let local = objects.local(object);
    match function {
        Transform::ToWorld => return give_vec3(vm, objects.world(object).place(vector)),
        Transform::ToLocal => return give_vec3(vm, objects.to_local(object, vector)),
        Transform::Translate => objects.set_position(object, local.position + vector),
        Transform::Move => {
            objects.set_position(object, local.position + local.rotation.axes().apply(vector))
        }
        Transform::Rotate => {
            objects.set_rotation(object, local.rotation.then_local(angles::to_rotation(vector)))
        }
        Transform::LookAt => {
            let way = vector - objects.world_position(object);
            if way != Vec3::ZERO {
                objects.set_world_rotation(object, angles::facing(way));
            }
        }
    }
    Ok(0)
}
