//! `Physics.Raycast` and `Physics.SphereCast`. Games call them in every tick, so each way through
//! is one stretch of code.

use greybox_pack::Fixed;
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::{Direction, Vec3};
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vector, Vm};
use greybox_scripting::arguments::{
    ObjectArguments, bounded_vector_argument, point_argument, ranged_argument,
};

use super::query::{QUERY_CYCLES, REACH, Report, filter_argument, float, normal_of, vectors_of};
use crate::Physics;
use crate::collision::cast::Cast;
use crate::collision::query::Filter;
use crate::convex::ConvexKind;
use crate::records::collider::PieceId;
use crate::records::mesh::FaceFlags;
use crate::records::probe::{CLEARANCE, OPEN_CLEARANCE, Probe};

const USUAL_DISTANCE: Fixed = Fixed::const_from_int(100);

#[inline(never)]
pub(super) fn cast(physics: &Physics, scene: &Scene, vm: &mut Vm, is_sphere: bool) -> Result<u32> {
    let origin = point_argument(vm, 0)?;
    let (radius, index) =
        if is_sphere { (ranged_argument(vm, 1, 0, REACH / 2)?, 2) } else { (Fixed::ZERO, 1) };
    let Some((direction, _)) = bounded_vector_argument(vm, index, i16::MAX)?.split() else {
        return Err(vm.bad_argument(index, "the direction has no length", &[]));
    };
    let length = length_argument(vm, index + 1)?;
    let filter = filter_argument(physics, scene, vm, index + 2)?;
    vm.charge(QUERY_CYCLES)?;
    let cast = Cast { origin, direction, length, radius };
    match &physics.colliders.cast(&cast, &filter, &scene.objects) {
        Some(hit) => Report::of(hit, physics, scene, &vectors_of(hit)).give(physics, vm),
        None => vm.give(Value::NIL),
    }
}

/// Whether a ray's direction is straight down, and of an ordinary length.
#[inline(always)]
pub(super) fn is_downwards(vm: &Vm) -> bool {
    vm.read_vector(1).is_some_and(|[x, y, z]| {
        let lengths = (-0.25_f32).to_bits()..(-1024_f32).to_bits();
        (x.to_bits() | z.to_bits()) << 1 == 0 && lengths.contains(&y.to_bits())
    })
}

/// For a ray that [`is_downwards`].
#[inline(always)]
pub(super) fn cast_down(physics: &mut Physics, scene: &Scene, vm: &mut Vm) -> Result<u32> {
    let length = length_argument(vm, 2)?;
    let filter = filter_argument(physics, scene, vm, 3)?;
    vm.charge(QUERY_CYCLES)?;
    let mut vectors = [vm.read_vector(0).unwrap_or_default(), [0.0; 3]];
    let origin = &bounded_vector_argument(vm, 0, WORLD_REACH as i16)?;
    let turn = physics.probes.take_turn(scene.time.ticks);
    let Some((probe, distance)) = (physics.probes.slots.get(turn)).and_then(|probe| {
        Some((probe, physics.colliders.fall_onto(probe, *origin, length, &filter)?))
    }) else {
        return follow_neighbour(physics, scene, vm, origin, length, &filter, turn);
    };
    land_on(probe, physics, vm, &mut vectors, origin, distance, length)
}

/// Reports a fall onto a probe's face. The first of `vectors` is the ray's origin as it was given.
#[inline(always)]
fn land_on(
    probe: &Probe,
    physics: &Physics,
    vm: &mut Vm,
    vectors: &mut [Vector; 2],
    origin: &Vec3,
    distance: Fixed,
    length: Fixed,
) -> Result<u32> {
    if distance > length {
        return vm.give(Value::NIL);
    }
    vectors[1] = probe.normal;
    vectors[0][1] = float(origin.y - distance);
    Report { object: Value::from_bits(probe.handle), distance, material: probe.material, vectors }
        .give(physics, vm)
}

/// Tries the face of the ray before, as one wheel is often over the same face as the next.
#[inline(never)]
fn follow_neighbour(
    physics: &mut Physics,
    scene: &Scene,
    vm: &mut Vm,
    origin: &Vec3,
    length: Fixed,
    filter: &Filter,
    turn: usize,
) -> Result<u32> {
    let slots = &mut *physics.probes.slots;
    let before = turn.min(slots.len()).wrapping_sub(1);
    let fall =
        slots.get(before).and_then(|it| physics.colliders.fall_onto(it, *origin, length, filter));
    let Some(distance) = fall else {
        return search_down(physics, scene, vm, origin, length, filter, turn);
    };
    if turn < slots.len() {
        slots[turn] = slots[before];
    }
    let vectors = &mut [vm.read_vector(0).unwrap_or_default(), [0.0; 3]];
    land_on(&physics.probes.slots[before], physics, vm, vectors, origin, distance, length)
}

/// Casts the ray as any other, and has the probe of its `turn` remember what it meets.
#[inline(never)]
fn search_down(
    physics: &mut Physics,
    scene: &Scene,
    vm: &mut Vm,
    &origin: &Vec3,
    length: Fixed,
    filter: &Filter,
    turn: usize,
) -> Result<u32> {
    // A face that is just out of reach is remembered too, so that a miss is as quick as a hit.
    let clearance = physics.probes.slots.get(turn).map_or(CLEARANCE, |it| it.clearance);
    let reach = length.max(clearance).max(CLEARANCE);
    let ray = Cast { origin, direction: -Direction::Y, length: reach, radius: Fixed::ZERO };
    let hit = physics.colliders.cast(&ray, filter, &scene.objects);
    if let Some(probe) = physics.probes.slots.get_mut(turn) {
        probe.shape.kind = ConvexKind::BOX;
        if hit.is_none() {
            probe.clearance = CLEARANCE;
        }
    }
    let Some(hit) = &hit else { return vm.give(Value::NIL) };
    let (normal, material) = (normal_of(hit), physics.material(hit.piece));
    let (object, mut distance) = (scene.handle(hit.object), hit.distance);
    if let Some(probe) = physics.probes.slots.get_mut(turn)
        && hit.piece.face != PieceId::WHOLE
        && let flags = physics.colliders.face_flags(hit.piece.face)
        && flags.contains(FaceFlags::UNCOVERED)
    {
        probe.clearance = if flags.contains(FaceFlags::OPEN) { OPEN_CLEARANCE } else { CLEARANCE };
        probe.set_face(physics.colliders.piece(hit.piece, &scene.objects));
        (probe.normal, probe.collider) = (normal, hit.piece.collider);
        (probe.handle, probe.material) = (object.bits(), material);
        // So that it is rounded alike in every tick.
        distance = probe.fall_from(origin).unwrap_or(distance);
    }
    if distance > length {
        return vm.give(Value::NIL);
    }
    let [x, _, z] = vm.read_vector(0).unwrap_or_default();
    let vectors = &[[x, float(origin.y - distance), z], normal];
    Report { object, distance, material, vectors }.give(physics, vm)
}

#[inline(always)]
fn length_argument(vm: &mut Vm, index: u32) -> Result<Fixed> {
    match vm.read_number(index) {
        Some(length) if (Fixed::ZERO..=Fixed::from(REACH)).contains(&length) => Ok(length),
        _ => other_length(vm, index),
    }
}

#[inline(never)]
fn other_length(vm: &mut Vm, index: u32) -> Result<Fixed> {
    if vm.argument(index).is_nil() {
        Ok(USUAL_DISTANCE)
    } else if vm.float_argument(index)?.to_bits() == f32::INFINITY.to_bits() {
        Ok(REACH.into())
    } else {
        ranged_argument(vm, index, 0, REACH)
    }
}
