//! The `RigidBody` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::millimetres;
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, bounded_vector_argument, number_between, ranged_argument, vec3_argument,
};

use crate::collision::Colliders;
use crate::records::collider::{BodyFlags, ColliderFlags, RigidBody as Body};
use crate::{Physics, rigid_body};

lua_table! {
    /// Objects that have a `rigid_body`. Every change wakes the body. None goes faster than 200
    /// metres a second along an axis.
    pub enum RigidBody as "RigidBody" {
        /// Metres a second, in the world.
        fn GetVelocity(object: "GameObject") -> "Vector3";
        /// Sets that. More than 200 along an axis is an error.
        fn SetVelocity(object: "GameObject", velocity: "Vector3");
        /// Changes the velocity by the impulse over the mass.
        fn AddImpulse(object: "GameObject", impulse: "Vector3");
        /// Whether it is at rest and costs no time.
        fn IsSleeping(object: "GameObject") -> "boolean";
        /// Stops it until something disturbs it, or wakes it.
        fn SetSleeping(object: "GameObject", sleeping: "boolean");
        /// A kinematic body keeps its velocity, and nothing stops or pushes it.
        fn SetKinematic(object: "GameObject", kinematic: "boolean");
        /// Sets its kilograms, from 0.01 to 10,000.
        fn SetMass(object: "GameObject", mass: "number");
        /// Sets what multiplies gravity, from −10 to 10.
        fn SetGravityScale(object: "GameObject", scale: "number");
        /// Sets its bounce, from 0 to 1.
        fn SetBounce(object: "GameObject", bounce: "number");
        /// Sets its friction, from 0 to 10.
        fn SetFriction(object: "GameObject", friction: "number");
        /// Sets the share of its speed that it loses each second, from 0 to 100.
        fn SetDrag(object: "GameObject", drag: "number");
    }
}

/// Serves a function of `RigidBody`.
#[gate(physics, RigidBody)]
pub fn call_rigid_body(
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: RigidBody,
) -> Result<u32> {
    let object = scene.object_argument_in_line(vm, 0)?;
    let Ok(index) = physics.bodies.binary_search_by_key(&object, |it| it.object) else {
        return Err(scene.lacks(vm, object, "rigid_body"));
    };
    let (body, colliders) = (&mut physics.bodies[index], &mut physics.colliders);
    match function {
        RigidBody::GetVelocity => vm.give_fixed_vector(bytemuck::cast_ref(&body.velocity)),
        RigidBody::SetVelocity => {
            body.velocity = bounded_vector_argument(vm, 1, 200)?;
            rigid_body::wake(body, colliders);
            Ok(0)
        }
        _ => call_other(body, colliders, vm, function),
    }
}

/// It is apart from the functions that games call in every tick, so that those save few registers.
#[inline(never)]
fn call_other(
    body: &mut Body,
    colliders: &mut Colliders,
    vm: &mut Vm,
    function: RigidBody,
) -> Result<u32> {
    match function {
        RigidBody::IsSleeping => {
            let is_asleep = colliders.flags(body.collider).contains(ColliderFlags::ASLEEP)
                && !body.flags.contains(BodyFlags::PUSHED);
            return vm.give(Value::boolean(is_asleep));
        }
        RigidBody::SetSleeping if vm.boolean_argument(1)? => {
            rigid_body::put_to_sleep(body, colliders);
            return Ok(0);
        }
        RigidBody::SetSleeping | RigidBody::GetVelocity | RigidBody::SetVelocity => {}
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
