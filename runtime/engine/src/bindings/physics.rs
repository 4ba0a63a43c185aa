//! The `Physics` table.

use greybox_pack::Fixed;
use greybox_pack::api::Physics;
use greybox_pack::collider::{CONTACT_MARGIN, LAYERS, LONGEST};
use greybox_pack::convex::{Convex, ConvexKind};
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::{Axes, Vec3};
use greybox_script::{Result, Table, Value, Vm};
use greybox_sim::collision::cast::Cast;
use greybox_sim::collision::query::{Filter, Hit};
use greybox_sim::{angles, rigid_body};

use super::collider::collider_argument;
use super::ranges::{optional_ranged, ranged_vector_argument};
use super::{give_vec3, new_vec3, ranged_argument, vec3_argument};
use crate::game::Game;

/// The most metres across a shape or along a cast.
pub const REACH: i16 = LONGEST as i16;
const USUAL_DISTANCE: Fixed = Fixed::const_from_int(100);

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Physics) -> Result<u32> {
    let physics = &mut game.world.physics;
    physics.colliders.sync(&mut game.world.objects);
    let (shape, next) = match function {
        Physics::GetGravity => return give_vec3(vm, physics.colliders.settings.gravity),
        Physics::SetGravity => {
            physics.colliders.settings.gravity = ranged_vector_argument(vm, 0, -200, 200)?;
            physics.bodies.iter_mut().for_each(|it| rigid_body::wake(it, &mut physics.colliders));
            return Ok(0);
        }
        Physics::GetContact => {
            let (own, other) = (collider_argument(game, vm, 0)?, collider_argument(game, vm, 1)?);
            let hit = game.world.physics.colliders.meeting(own, other, CONTACT_MARGIN);
            return give_hit(game, vm, hit);
        }
        Physics::Raycast => return cast(game, vm, Fixed::ZERO, 1),
        Physics::SphereCast => {
            return ranged_argument(vm, 1, 0, REACH / 2)
                .and_then(|radius| cast(game, vm, radius, 2));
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
                angles::to_rotation(vm.optional(2, vec3_argument)?.unwrap_or_default()).axes();
            (Convex::new(ConvexKind::BOX, center, &axes, size.scaled(Fixed::ONE / 2)), 3)
        }
    };
    overlap(game, vm, &shape, next)
}

#[inline(never)]
fn cast(game: &Game, vm: &mut Vm, radius: Fixed, index: u32) -> Result<u32> {
    let origin = point_argument(vm)?;
    let Some((direction, _)) = vec3_argument(vm, index)?.split() else {
        return Err(vm.bad_argument(index, "the direction has no length", &[]));
    };
    let length = optional_ranged(vm, index + 1, 0, REACH)?.unwrap_or(USUAL_DISTANCE);
    let (filter, world) = (filter_argument(game, vm, index + 2)?, &game.world);
    let cast = Cast { origin, direction, length, radius };
    give_hit(game, vm, world.physics.colliders.cast(&cast, &filter, &world.objects))
}

#[inline(never)]
fn overlap(game: &Game, vm: &mut Vm, shape: &Convex, index: u32) -> Result<u32> {
    let (filter, world) = (filter_argument(game, vm, index)?, &game.world);
    let (list, mut count) = (vm.new_table(0, 0)?, 0);
    let mut outcome = vm.give(list.value());
    world.physics.colliders.overlap(shape, &filter, &world.objects, &mut |hit| {
        count += 1;
        outcome = outcome.and_then(|results| {
            let hit = new_hit(game, vm, &hit)?;
            vm.set(list, Value::integer(count), hit).map(|()| results)
        });
    });
    vm.charge(QUERY_CYCLES).and(outcome)
}

/// About what a query costs, so that a loop of them meets the callback's budget in time.
const QUERY_CYCLES: u32 = 20_000;

fn give_hit(game: &Game, vm: &mut Vm, hit: Option<Hit>) -> Result<u32> {
    vm.charge(QUERY_CYCLES)?;
    hit.map_or(Ok(Value::NIL), |hit| new_hit(game, vm, &hit)).and_then(|hit| vm.give(hit))
}

#[inline(never)]
fn new_hit(game: &Game, vm: &mut Vm, hit: &Hit) -> Result<Value> {
    let (table, point, normal) = (
        vm.new_table(0, 4)?,
        new_vec3(vm, hit.point)?,
        new_vec3(vm, hit.normal.times(Fixed::ONE))?,
    );
    let values = [game.handle(hit.object), point, normal, Value::fraction(hit.distance)];
    for (key, value) in ["object", "point", "normal", "distance"].into_iter().zip(values) {
        let key = vm.new_string(key.as_bytes())?;
        vm.set(table, key, value)?;
    }
    Ok(table.value())
}

#[inline(never)]
fn filter_argument(game: &Game, vm: &mut Vm, index: u32) -> Result<Filter> {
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
                filter.ignore = game.roster.holder(handle.number()).unwrap_or(filter.ignore);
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
pub fn layer_mask(vm: &mut Vm, list: Value) -> Option<u16> {
    let (list, mut cursor, mut mask) = (Table::of(list)?, Default::default(), 0);
    while let Some((_, layer)) = vm.next(list, &mut cursor) {
        mask |= 1 << layer.as_integer().filter(|&it| (it as u32) < LAYERS)?;
    }
    Some(mask)
}

fn point_argument(vm: &mut Vm) -> Result<Vec3> {
    ranged_vector_argument(vm, 0, -WORLD_REACH as i16, WORLD_REACH as i16)
}
