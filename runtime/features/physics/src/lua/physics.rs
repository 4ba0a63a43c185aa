//! The `Physics` table.

use greybox_gate::gate;
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::{Scene, angles};
use greybox_script::{Record, Result, Table, Unwind, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, angles_argument, give_vec3, optional_ranged, ranged_argument,
    ranged_vector_argument, vec3_argument,
};

use super::collider::collider_argument;
use crate::collision::cast::Cast;
use crate::collision::line::Search;
use crate::collision::query::{Filter, Hit};
use crate::convex::{Convex, ConvexKind};
use crate::records::collider::{CONTACT_MARGIN, LAYERS, LONGEST};
use crate::rigid_body;

lua_table! {
    /// Queries of the colliders, as they are at the moment of the call. A `Hit` is a table with
    /// `object`, `point`, `normal`, `distance` and `material`, which is the name of the surface's
    /// material. A `Filter` is a table with any of `layers` (a list),
    /// `triggers` (true to find them too) and `ignore` (an object, with its dynamic children).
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
    match function {
        Physics::Raycast | Physics::SphereCast => cast(physics, scene, vm, function),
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
            let (center, radius) = (point_argument(vm)?, ranged_argument(vm, 1, 0, REACH / 2)?);
            let is_sphere = function == Physics::OverlapSphere;
            let half = if is_sphere { radius } else { ranged_argument(vm, 2, 0, REACH)? / 2 };
            let stretch = (half - radius).max(Fixed::ZERO);
            (Convex::capsule(center, &Axes::IDENTITY, stretch, radius), 3 - u32::from(is_sphere))
        }
        _ => {
            let (center, size) = (point_argument(vm)?, ranged_vector_argument(vm, 1, 0, REACH)?);
            let axes =
                angles::to_rotation(vm.optional(2, angles_argument)?.unwrap_or_default()).axes();
            (Convex::new(ConvexKind::BOX, center, &axes, size.scaled(Fixed::ONE / 2)), 3)
        }
    };
    overlap(physics, scene, vm, &shape, next)
}

/// Games cast rays in every tick, so this keeps its work in one stretch of code.
#[inline(always)]
fn cast(physics: &crate::Physics, scene: &Scene, vm: &mut Vm, function: Physics) -> Result<u32> {
    let origin = point_argument(vm)?;
    let (radius, index) = match function {
        Physics::Raycast => (Fixed::ZERO, 1),
        _ => (ranged_argument(vm, 1, 0, REACH / 2)?, 2),
    };
    let mut way = Vec3::ZERO;
    if !vm.read_vector(index, Fixed::MAX, bytemuck::cast_mut(&mut way)) {
        way = vec3_argument(vm, index)?;
    }
    let Some((direction, _)) = way.split() else {
        return Err(vm.bad_argument(index, "the direction has no length", &[]));
    };
    let length = match vm.read_number(index + 1) {
        Some(length) if (Fixed::ZERO..=Fixed::from(REACH)).contains(&length) => length,
        _ => optional_ranged(vm, index + 1, 0, REACH)?.unwrap_or(USUAL_DISTANCE),
    };
    let mut search = Search::new(Cast { origin, direction, length, radius }, &physics.colliders);
    let filter = filter_argument(physics, scene, vm, index + 2)?;
    vm.charge(QUERY_CYCLES)?;
    match physics.colliders.search(&mut search, &filter, &scene.objects) {
        Some(hit) => with_record(physics, scene, &hit, |record| vm.give_record(record)),
        None => vm.give(Value::NIL),
    }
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

/// About what a query costs, so that a loop of them meets the callback's budget in time.
const QUERY_CYCLES: u32 = 10_000;

#[inline(never)]
fn new_hit(physics: &crate::Physics, scene: &Scene, vm: &mut Vm, hit: &Hit) -> Result<Value> {
    with_record(physics, scene, hit, |record| vm.new_record(record))
}

#[inline(always)]
fn with_record<T>(
    physics: &crate::Physics,
    scene: &Scene,
    hit: &Hit,
    make: impl FnOnce(Record) -> T,
) -> T {
    let (material, Vec3 { x, y, z }) = (Value::name(physics.material(hit.piece)), hit.point);
    let vectors = &[[x, y, z], parts_of(hit.normal)];
    let values = &[scene.handle(hit.object), Value::fraction(hit.distance), material];
    make(Record { keys: &physics.query_keys[0].hit, values, vectors })
}

#[inline(always)]
fn parts_of(Direction([x, y, z]): Direction) -> [Fixed; 3] {
    let rounded = |unit: Unit| Fixed::from_bits((unit.to_bits() + (1 << 13)) >> 14);
    [rounded(x), rounded(y), rounded(z)]
}

#[inline(always)]
fn filter_argument(
    physics: &crate::Physics,
    scene: &Scene,
    vm: &mut Vm,
    index: u32,
) -> Result<Filter> {
    let (keys, mut filter, mut layers) = (&physics.query_keys[0], Filter::SOLIDS, Value::NIL);
    let refused = vm.read_record(index, |key, value| {
        if key == Value::name(keys.ignore) {
            // One that has been destroyed needs no ignoring.
            let holder = value.as_handle().map(|it| scene.roster.holder(it.number()));
            filter.ignore = holder.flatten().unwrap_or(ObjectId::NONE);
            holder.is_some()
        } else if key == Value::name(keys.triggers) {
            filter.triggers = value == Value::TRUE;
            value == Value::boolean(filter.triggers)
        } else {
            layers = value;
            key == Value::name(keys.layers)
        }
    })?;
    if let Some(key) = refused {
        return Err(bad_field(vm, index, key));
    }
    if !layers.is_nil() {
        let mask = layer_mask(vm, layers);
        filter.mask = mask.ok_or_else(|| bad_field(vm, index, Value::name(keys.layers)))?;
    }
    Ok(filter)
}

#[cold]
#[inline(never)]
fn bad_field(vm: &mut Vm, index: u32, key: Value) -> Unwind {
    let problem = "bad field `{}`: a filter has `layers` (a list of 0 to 15), `triggers` \
                   (a boolean) and `ignore` (an object)";
    vm.bad_argument(index, problem, &[key])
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

#[inline(always)]
fn point_argument(vm: &mut Vm) -> Result<Vec3> {
    let (mut point, most) = (Vec3::ZERO, WORLD_REACH as i16);
    if !vm.read_vector(0, most.into(), bytemuck::cast_mut(&mut point)) {
        point = ranged_vector_argument(vm, 0, -most, most)?;
    }
    Ok(point)
}
