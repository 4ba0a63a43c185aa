//! An object's fields: the API's, and those that scripts add.

use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_scene::records::{Identity, ObjectFlags};
use greybox_script::{Handle, Held, Result, Table, Value, Vm};

use crate::arguments::{DESTROYED, NOT_FINITE, ObjectArguments};
use crate::objects::Field;
use crate::{ScriptHost, Scripts, switch_family, vectors};

const OUT_OF_RANGE: &str = "'{}' cannot be {}: the engine's numbers are from -32768 to 32767";

const OUT_OF_WORLD: &str = "the parents of \"{}\" move or scale it beyond the engine's numbers, which are from -32768 to 32767";

/// `object[key]`.
#[inline(always)]
pub fn get(
    scripts: &mut Scripts,
    scene: &mut Scene,
    vm: &mut Vm,
    object: Handle,
    key: Value,
) -> Result<Value> {
    let Some(id) = scene.roster.holder(object.number()) else { return get_destroyed(vm, key) };
    match Field::from_key(key) {
        None => {
            let fields = Table::of(vm.held(*own_fields(&mut scene.roster.identities[id.index()])));
            Ok(fields.map_or(Value::NIL, |fields| vm.get(fields, key)))
        }
        Some(Field::Properties) => scripts.properties(scene, vm, id),
        Some(field) => get_built_in(scripts, scene, vm, id, field),
    }
}

#[cold]
#[inline(never)]
fn get_destroyed(vm: &mut Vm, key: Value) -> Result<Value> {
    match Field::from_key(key) {
        Some(Field::Exists) => Ok(Value::FALSE),
        // The method itself decides.
        None if vm.is_object_method(key) => Ok(Value::NIL),
        _ => Err(vm.fail(DESTROYED, &[])),
    }
}

#[inline(never)]
fn get_built_in(
    scripts: &mut Scripts,
    scene: &mut Scene,
    vm: &mut Vm,
    id: ObjectId,
    field: Field,
) -> Result<Value> {
    let objects = &scene.objects;
    let has = |flag| Ok(Value::boolean(objects.flags(id).contains(flag)));
    match field {
        Field::Name => Ok(scene.name_of(id)),
        Field::Parent => Ok(objects.parent(id).map_or(Value::NIL, |parent| scene.handle(parent))),
        Field::Enabled => has(ObjectFlags::ENABLED),
        Field::Active => has(ObjectFlags::ACTIVE),
        Field::Exists => Ok(Value::boolean(scene.roster.is_alive(id))),
        Field::Properties => scripts.properties(scene, vm, id),
        _ => {
            let mut parts = [0.0; 3];
            match vectors::read(scene, id, field as usize, &mut parts) {
                true => vm.new_vector(parts),
                false => Err(vm.fail(OUT_OF_WORLD, &[scene.name_of(id)])),
            }
        }
    }
}

/// `object[key] = value`.
#[inline(always)]
pub fn set<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    object: Handle,
    key: Value,
    value: Value,
) -> Result<()> {
    let Some(id) = game.scene().roster.holder(object.number()) else {
        return Err(vm.fail(DESTROYED, &[]));
    };
    match Field::from_key(key) {
        None => set_own(game.scene(), vm, id, key, value),
        Some(field) => set_built_in(game, vm, id, field, value),
    }
}

#[inline(never)]
fn set_own(scene: &mut Scene, vm: &mut Vm, id: ObjectId, key: Value, value: Value) -> Result<()> {
    let held = own_fields(&mut scene.roster.identities[id.index()]);
    let fields = match Table::of(vm.held(*held)) {
        Some(fields) => fields,
        None => {
            let fields = vm.new_table(0, 3)?;
            *held = vm.hold(fields.value())?;
            fields
        }
    };
    vm.set(fields, key, value)
}

#[inline(never)]
fn set_built_in<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    id: ObjectId,
    field: Field,
    value: Value,
) -> Result<()> {
    let vector = vm.vector(value);
    let scene = game.scene();
    let problem = match (field, vector) {
        (Field::Position | Field::Rotation | Field::Scale | Field::WorldPosition, Some(vector)) => {
            scene.require_dynamic(vm, id)?;
            return match vectors::write(scene, id, field as usize, &vector) {
                true => Ok(()),
                false if field == Field::Rotation => Err(vm.fail(NOT_FINITE, &[value])),
                false => Err(vm.fail(OUT_OF_RANGE, &[Value::name(field.name()), value])),
            };
        }
        (Field::Position | Field::Rotation | Field::Scale | Field::WorldPosition, None) => {
            "'{}' takes a Vector3, not a {}"
        }
        (Field::Enabled, _) if value == Value::TRUE || value == Value::FALSE => {
            let enabled = value.is_truthy() && scene.roster.is_alive(id);
            switch_family(game, vm, id, |scene| scene.objects.set_enabled(id, enabled));
            return Ok(());
        }
        (Field::Enabled, _) => "'{}' takes true or false, not a {}",
        (Field::Parent, _) => "'{}' cannot be assigned: call SetParent",
        (Field::Active, _) => "'{}' cannot be assigned: set 'enabled'",
        _ => "'{}' cannot be assigned",
    };
    Err(vm.fail(problem, &[Value::name(field.name()), Vm::type_name(value)]))
}

/// The table of the fields that scripts have added to an object.
#[inline(always)]
pub(crate) fn own_fields(identity: &mut Identity) -> &mut Held {
    bytemuck::cast_mut(&mut identity.fields)
}
