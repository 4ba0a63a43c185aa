//! The arguments and results that queries have in common.

use greybox_float::{from_fixed, from_fixed_parts};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::Scene;
use greybox_script::{Name, Result, Table, Unwind, Value, Vector, Vm};
use greybox_scripting::arguments::ObjectArguments;

use crate::Physics;
use crate::collision::query::{Filter, Hit};
use crate::records::collider::{LAYERS, LONGEST};

/// The most metres across a shape or along a cast.
pub(super) const REACH: i16 = LONGEST as i16;
/// About what a query costs, so that a loop of them meets the callback's budget in time.
pub(super) const QUERY_CYCLES: u32 = 10_000;

/// A hit as scripts read it.
pub(super) struct Report<'v> {
    pub(super) object: Value,
    pub(super) distance: Fixed,
    pub(super) material: Name,
    /// The point and the normal.
    pub(super) vectors: &'v [Vector; 2],
}

impl<'v> Report<'v> {
    #[inline(always)]
    pub(super) fn of(
        hit: &Hit,
        physics: &Physics,
        scene: &Scene,
        vectors: &'v [Vector; 2],
    ) -> Self {
        let material = physics.material(hit.piece);
        Self { object: scene.handle(hit.object), distance: hit.distance, material, vectors }
    }

    /// The fields that are not vectors.
    #[inline(always)]
    fn values(&self) -> [Value; 3] {
        // As `Value::from_fixed`, which would bring a second copy of the conversion.
        let distance = Value::float(float(self.distance)).unwrap_or(Value::integer(0));
        [self.object, distance, Value::name(self.material)]
    }

    /// Ends a query with it.
    #[inline(always)]
    pub(super) fn give(&self, physics: &Physics, vm: &mut Vm) -> Result<u32> {
        vm.give_record(&physics.query_keys[0].hit, &self.values(), self.vectors)
    }
}

#[inline(never)]
pub(super) fn vectors_of(hit: &Hit) -> [Vector; 2] {
    let mut point = [0.0; 3];
    from_fixed_parts(bytemuck::cast_ref(&hit.point), &mut point);
    [point, normal_of(hit)]
}

#[inline(always)]
pub(super) fn normal_of(hit: &Hit) -> Vector {
    let mut normal = [0.0; 3];
    from_fixed_parts(bytemuck::cast_ref(&hit.normal.to_vec3()), &mut normal);
    normal
}

/// One copy serves a hit's height and its distance, so that the second finds it in the cache.
#[inline(never)]
pub(super) fn float(number: Fixed) -> f32 {
    from_fixed(number)
}

#[inline(never)]
pub(super) fn new_hit(physics: &Physics, scene: &Scene, vm: &mut Vm, hit: &Hit) -> Result<Value> {
    let vectors = vectors_of(hit);
    let report = Report::of(hit, physics, scene, &vectors);
    vm.new_record(&physics.query_keys[0].hit, &report.values(), report.vectors)
}

#[inline(always)]
pub(super) fn filter_argument(
    physics: &Physics,
    scene: &Scene,
    vm: &mut Vm,
    index: u32,
) -> Result<Filter> {
    let (keys, mut filter, mut layers) = (&physics.query_keys[0], Filter::SOLIDS, Value::NIL);
    let mut ignored = Value::NIL;
    let refused = vm.read_record(index, |key, value| {
        if key == Value::name(keys.ignore) {
            ignored = value;
            value.as_handle().is_some()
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
    // One that has been destroyed needs no ignoring.
    let holder = ignored.as_handle().and_then(|it| scene.roster.holder(it.number()));
    filter.ignore = holder.unwrap_or(ObjectId::NONE);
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
pub(super) fn layer_mask(vm: &mut Vm, list: Value) -> Option<u16> {
    let (list, mut cursor, mut mask) = (Table::of(list)?, Default::default(), 0);
    while let Some((_, layer)) = vm.next(list, &mut cursor) {
        mask |= 1 << layer.as_integer().filter(|&it| (it as u32) < LAYERS)?;
    }
    Some(mask)
}
