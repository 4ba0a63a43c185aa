//! The `Physics` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::math::Axes;
use greybox_scene::{Scene, angles};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    angles_argument, give_vec3, point_argument, ranged_argument, ranged_vector_argument,
};

use super::casts;
use super::collider::collider_argument;
use super::query::{QUERY_CYCLES, REACH, filter_argument, new_hit};
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::CONTACT_MARGIN;
use crate::rigid_body;

lua_table! {
    /// Queries of the colliders, as they are at the moment of the call. A `Hit` is a table with
    /// `object`, `point`, `normal`, `distance` and `material`, which is the name of the surface's
    /// material. A `Filter` is a table with any of `layers` (a list),
    /// `triggers` (true to find them too) and `ignore` (an object, with its dynamic children).
    pub enum Physics as "Physics" {
        /// The first collider along a ray, within 100 m by default. It ignores one that it starts in.
        /// `distance` is at most 2,000 m, and `math.huge` stands for that.
        fn Raycast(origin: "Vector3", direction: "Vector3", distance: "number?", filter: "Filter?") -> "Hit?";
        /// The first collider that a moving sphere meets. It goes as far as a ray does, and the
        /// hit's `distance` is how far its centre got.
        fn SphereCast(origin: "Vector3", radius: "number", direction: "Vector3", distance: "number?", filter: "Filter?") -> "Hit?";
        /// Every collider in a sphere. `distance` is how deep they overlap.
        fn OverlapSphere(center: "Vector3", radius: "number", filter: "Filter?") -> "Hit[]";
        /// Every collider in an upright capsule.
        fn OverlapCapsule(center: "Vector3", radius: "number", height: "number", filter: "Filter?") -> "Hit[]";
        /// Every collider in a box, which `rotation` turns in degrees.
        fn OverlapBox(center: "Vector3", size: "Vector3", rotation: "Vector3?", filter: "Filter?") -> "Hit[]";
        /// Where two colliders touch, if they do. The normal points out of `other`.
        fn GetContact(object: "GameObject", other: "GameObject") -> "Hit?";
        /// What pulls rigid bodies, in metres a second squared.
        fn GetGravity() -> "Vector3";
        /// Sets that, and wakes every body.
        fn SetGravity(gravity: "Vector3");
    }
}

/// Serves a function of `Physics`.
#[gate(physics, Physics)]
pub fn call_physics(
    physics: &mut crate::Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Physics,
) -> Result<u32> {
    physics.colliders.sync(&mut scene.objects);
    match function {
        Physics::Raycast if casts::is_downwards(vm) => casts::cast_down(physics, scene, vm),
        Physics::Raycast => casts::cast(physics, scene, vm, false),
        Physics::SphereCast => casts::cast(physics, scene, vm, true),
        _ => call_other(physics, scene, vm, function),
    }
}

#[inline(never)]
fn call_other(
    physics: &mut crate::Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Physics,
) -> Result<u32> {
    let (shape, next) = match function {
        Physics::GetGravity => return give_vec3(vm, physics.colliders.settings.gravity),
        Physics::SetGravity => {
            physics.colliders.settings.gravity = ranged_vector_argument(vm, 0, -200, 200)?;
            physics.bodies.iter_mut().for_each(|it| rigid_body::wake(it, &mut physics.colliders));
            return Ok(0);
        }
        Physics::GetContact => {
            let (own, other) = (
                collider_argument(physics, scene, vm, 0)?,
                collider_argument(physics, scene, vm, 1)?,
            );
            let hit = physics.colliders.meeting(own, other, CONTACT_MARGIN, &scene.objects);
            vm.charge(QUERY_CYCLES)?;
            let hit = hit.map_or(Ok(Value::NIL), |hit| new_hit(physics, scene, vm, &hit))?;
            return vm.give(hit);
        }
        Physics::OverlapSphere | Physics::OverlapCapsule => {
            let (center, radius) = (point_argument(vm, 0)?, ranged_argument(vm, 1, 0, REACH / 2)?);
            let is_sphere = function == Physics::OverlapSphere;
            let half = if is_sphere { radius } else { ranged_argument(vm, 2, 0, REACH)? / 2 };
            let stretch = (half - radius).max(Fixed::ZERO);
            (Convex::capsule(center, &Axes::IDENTITY, stretch, radius), 3 - u32::from(is_sphere))
        }
        _ => {
            let (center, size) = (point_argument(vm, 0)?, ranged_vector_argument(vm, 1, 0, REACH)?);
            let axes =
                angles::to_rotation(vm.optional(2, angles_argument)?.unwrap_or_default()).axes();
            (Convex::new(ConvexKind::BOX, center, &axes, size.scaled(Fixed::ONE / 2)), 3)
        }
    };
    overlap(physics, scene, vm, &shape, next)
}

#[inline(never)]
fn overlap(
    physics: &crate::Physics,
    scene: &Scene,
    vm: &mut Vm,
    shape: &Convex,
    index: u32,
) -> Result<u32> {
    let filter = filter_argument(physics, scene, vm, index)?;
    let (list, mut count) = (vm.new_table(0, 0)?, 0);
    let mut outcome = vm.give(list.value());
    physics.colliders.overlap(shape, &filter, &scene.objects, &mut |hit| {
        count += 1;
        outcome = outcome.and_then(|results| {
            let hit = new_hit(physics, scene, vm, &hit)?;
            vm.set(list, Value::integer(count), hit).map(|()| results)
        });
    });
    vm.charge(QUERY_CYCLES).and(outcome)
}
