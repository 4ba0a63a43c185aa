//! The `Physics` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::{Axes, Vec3};
use greybox_scene::{Scene, angles};
use greybox_script::{Result, Table, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, angles_argument, give_vec3, new_vec3, optional_ranged, ranged_argument,
    ranged_vector_argument, vec3_argument,
};

use super::collider::collider_argument;
use crate::collision::cast::Cast;
use crate::collision::query::{Filter, Hit};
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::{CONTACT_MARGIN, LAYERS, LONGEST};
use crate::rigid_body;

lua_table! {
    /// Queries of the colliders, as they are at the moment of the call. A `Hit` is a table with
    /// `object`, `point`, `normal` and `distance`. A `Filter` is a table with any of `layers` (a
    /// list), `triggers` (true to find them too) and `ignore` (an object, with its dynamic children).
    pub enum Physics as "Physics" {
        /// The first collider along a ray, within 100 m by default. It ignores one that it starts in.
        fn Raycast(origin: "Vector3", direction: "Vector3", distance: "number?", filter: "Filter?") -> "Hit?";
        /// The first collider that a moving sphere meets. `distance` is how far its centre got.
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

/// The most metres across a shape or along a cast.
pub(crate) const REACH: i16 = LONGEST as i16;
const USUAL_DISTANCE: Fixed = Fixed::const_from_int(100);

/// Serves a function of `Physics`.
#[gate(physics, Physics)]
pub fn call_physics(
    physics: &mut crate::Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Physics,
) -> Result<u32> {
    physics.colliders.sync(&mut scene.objects);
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
            return give_hit(scene, vm, hit);
        }
        Physics::Raycast => return cast(physics, scene, vm, Fixed::ZERO, 1),
        Physics::SphereCast => {
            return ranged_argument(vm, 1, 0, REACH / 2)
                .and_then(|radius| cast(physics, scene, vm, radius, 2));
        }
        Physics::OverlapSphere | Physics::OverlapCapsule => {
            let (center, radius) = (point_argument(vm)?, ranged_argument(vm, 1, 0, REACH / 2)?);
            let is_sphere = function == Physics::OverlapSphere;
            let half = if is_sphere { radius } else { ranged_argument(vm, 2, 0, REACH)? / 2 };
            let stretch = (half - radius).max(Fixed::ZERO);
            (Convex::capsule(center, &Axes::IDENTITY, stretch, radius), 3 - u32::from(is_sphere))
        }
        Physics::OverlapBox => {
            let (center, size) = (point_argument(vm)?, ranged_vector_argument(vm, 1, 0, REACH)?);
            let axes =
                angles::to_rotation(vm.optional(2, angles_argument)?.unwrap_or_default()).axes();
            (Convex::new(ConvexKind::BOX, center, &axes, size.scaled(Fixed::ONE / 2)), 3)
        }
    };
    overlap(physics, scene, vm, &shape, next)
}

#[inline(never)]
fn cast(
    physics: &crate::Physics,
    scene: &Scene,
    vm: &mut Vm,
    radius: Fixed,
    index: u32,
) -> Result<u32> {
    let origin = point_argument(vm)?;
    let Some((direction, _)) = vec3_argument(vm, index)?.split() else {
        return Err(vm.bad_argument(index, "the direction has no length", &[]));
    };
    let length = optional_ranged(vm, index + 1, 0, REACH)?.unwrap_or(USUAL_DISTANCE);
    let filter = filter_argument(scene, vm, index + 2)?;
    let cast = Cast { origin, direction, length, radius };
    give_hit(scene, vm, physics.colliders.cast(&cast, &filter, &scene.objects))
}

#[inline(never)]
fn overlap(
    physics: &crate::Physics,
    scene: &Scene,
    vm: &mut Vm,
    shape: &Convex,
    index: u32,
) -> Result<u32> {
    let filter = filter_argument(scene, vm, index)?;
    let (list, mut count) = (vm.new_table(0, 0)?, 0);
    let mut outcome = vm.give(list.value());
    physics.colliders.overlap(shape, &filter, &scene.objects, &mut |hit| {
        count += 1;
        outcome = outcome.and_then(|results| {
            let hit = new_hit(scene, vm, &hit)?;
            vm.set(list, Value::integer(count), hit).map(|()| results)
        });
    });
    vm.charge(QUERY_CYCLES).and(outcome)
}

/// About what a query costs, so that a loop of them meets the callback's budget in time.
const QUERY_CYCLES: u32 = 20_000;

fn give_hit(scene: &Scene, vm: &mut Vm, hit: Option<Hit>) -> Result<u32> {
    vm.charge(QUERY_CYCLES)?;
    hit.map_or(Ok(Value::NIL), |hit| new_hit(scene, vm, &hit)).and_then(|hit| vm.give(hit))
}

#[inline(never)]
fn new_hit(scene: &Scene, vm: &mut Vm, hit: &Hit) -> Result<Value> {
    let (table, point, normal) = (
        vm.new_table(0, 4)?,
        new_vec3(vm, hit.point)?,
        new_vec3(vm, hit.normal.times(Fixed::ONE))?,
    );
    let values = [scene.handle(hit.object), point, normal, Value::fraction(hit.distance)];
    for (key, value) in ["object", "point", "normal", "distance"].into_iter().zip(values) {
        let key = vm.new_string(key.as_bytes())?;
        vm.set(table, key, value)?;
    }
    Ok(table.value())
}

#[inline(never)]
fn filter_argument(scene: &Scene, vm: &mut Vm, index: u32) -> Result<Filter> {
    let (mut filter, mut cursor) = (Filter::SOLIDS, Default::default());
    let Some(table) = vm.optional(index, Vm::table_argument)? else { return Ok(filter) };
    while let Some((key, value)) = vm.next(table, &mut cursor) {
        let read = match vm.bytes(key) {
            Some(b"layers") => layer_mask(vm, value).map(|mask| filter.mask = mask),
            Some(b"triggers") => {
                filter.triggers = value.is_truthy();
                (value == Value::boolean(filter.triggers)).then_some(())
            }
            // One that has been destroyed needs no ignoring.
            Some(b"ignore") => value.as_handle().map(|handle| {
                filter.ignore = scene.roster.holder(handle.number()).unwrap_or(filter.ignore);
            }),
            _ => None,
        };
        if read.is_none() {
            let problem = "bad field `{}`: a filter has `layers` (a list of 0 to 15), `triggers` \
                           (a boolean) and `ignore` (an object)";
            return Err(vm.bad_argument(index, problem, &[key]));
        }
    }
    Ok(filter)
}

/// `None` unless it is a list of layers.
#[inline(never)]
pub(crate) fn layer_mask(vm: &mut Vm, list: Value) -> Option<u16> {
    let (list, mut cursor, mut mask) = (Table::of(list)?, Default::default(), 0);
    while let Some((_, layer)) = vm.next(list, &mut cursor) {
        mask |= 1 << layer.as_integer().filter(|&it| (it as u32) < LAYERS)?;
    }
    Some(mask)
}

fn point_argument(vm: &mut Vm) -> Result<Vec3> {
    ranged_vector_argument(vm, 0, -WORLD_REACH as i16, WORLD_REACH as i16)
}
