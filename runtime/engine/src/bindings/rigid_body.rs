//! The `RigidBody` table.

use greybox_pack::Fixed;
use greybox_pack::api::RigidBody;
use greybox_pack::collider::{BodyFlags, ColliderFlags};
use greybox_script::{Result, Value, Vm};
use greybox_sim::collision::math::millimetres;
use greybox_sim::{component, rigid_body};

use super::ranges::{number_between, ranged_vector_argument};
use super::{give_vec3, ranged_argument, vec3_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: RigidBody) -> Result<u32> {
    let (object, physics) = (game.object_argument(vm, 0)?, &mut game.world.physics);
    let Some(body) = component::of(physics.bodies, object).first_mut() else {
        return Err(game.lacks(vm, object, "rigid_body"));
    };
    let colliders = &mut physics.colliders;
    match function {
        RigidBody::GetVelocity => return give_vec3(vm, body.velocity),
        RigidBody::IsSleeping => {
            let is_asleep = colliders.flags(body.collider).contains(ColliderFlags::ASLEEP);
            return vm.give(Value::boolean(is_asleep));
        }
        RigidBody::SetSleeping if vm.boolean_argument(1)? => {
            rigid_body::put_to_sleep(body, colliders);
            return Ok(0);
        }
        RigidBody::SetSleeping => {}
        RigidBody::SetVelocity => body.velocity = ranged_vector_argument(vm, 1, -200, 200)?,
        RigidBody::AddImpulse => rigid_body::add_impulse(body, colliders, vec3_argument(vm, 1)?),
        RigidBody::SetKinematic => body.flags.set(BodyFlags::KINEMATIC, vm.boolean_argument(1)?),
        RigidBody::SetMass => {
            body.mass = number_between(vm, 1, millimetres(10), Fixed::from_num(10_000))?
        }
        RigidBody::SetGravityScale => body.gravity_scale = ranged_argument(vm, 1, -10, 10)?,
        RigidBody::SetBounce => body.bounce = ranged_argument(vm, 1, 0, 1)?,
        RigidBody::SetFriction => body.friction = ranged_argument(vm, 1, 0, 10)?,
        RigidBody::SetDrag => body.drag = ranged_argument(vm, 1, 0, 100)?,
    }
    rigid_body::wake(body, colliders);
    Ok(0)
}
