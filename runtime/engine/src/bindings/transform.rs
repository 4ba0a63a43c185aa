//! The `Transform` table.

use greybox_pack::api::Transform;
use greybox_pack::math::Vec3;
use greybox_script::{Result, Vm};
use greybox_sim::angles;

use super::{give_vec3, vec3_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Transform) -> Result<u32> {
    let (object, vector) = (game.object_argument(vm, 0)?, vec3_argument(vm, 1)?);
    if !matches!(function, Transform::ToWorld | Transform::ToLocal) {
        game.require_dynamic(vm, object)?;
    }
    let objects = &mut game.world.objects;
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
