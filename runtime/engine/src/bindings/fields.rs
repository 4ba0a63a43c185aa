//! An object's fields: the API's, and those that scripts add.

use greybox_pack::Fixed;
use greybox_pack::api::Field;
use greybox_pack::math::Vec3;
use greybox_pack::object::{ObjectFlags, ObjectId};
use greybox_script::{Handle, Result, Table, Value, Vm};
use greybox_sim::angles;

use super::{DESTROYED, new_vec3};
use crate::game::Game;

#[inline(always)]
pub fn get(game: &mut Game, vm: &mut Vm, object: Handle, key: Value) -> Result<Value> {
    let Some(id) = game.roster.holder(object.number()) else { return get_destroyed(vm, key) };
    match Field::from_key(key) {
        None => {
            let fields = Table::of(vm.held(game.roster.identities[id.index()].fields));
            Ok(fields.map_or(Value::NIL, |fields| vm.get(fields, key)))
        }
        Some(Field::Position) => new_vec3(vm, game.world.objects.local(id).position),
        Some(Field::Properties) => game.properties(vm, id),
        Some(field) => get_built_in(game, vm, id, field),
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
fn get_built_in(game: &mut Game, vm: &mut Vm, id: ObjectId, field: Field) -> Result<Value> {
    let objects = &mut game.world.objects;
    let has = |flag| Ok(Value::boolean(objects.flags(id).contains(flag)));
    let vector = match field {
        Field::Name => return Ok(game.name_of(id)),
        Field::Parent => {
            return Ok(objects.parent(id).map_or(Value::NIL, |parent| game.handle(parent)));
        }
        Field::Enabled => return has(ObjectFlags::ENABLED),
        Field::Active => return has(ObjectFlags::ACTIVE),
        Field::Exists => return Ok(Value::boolean(game.roster.is_alive(id))),
        Field::Properties => return game.properties(vm, id),
        Field::Position => objects.local(id).position,
        Field::Scale => objects.local(id).scale,
        Field::WorldPosition => objects.world_position(id),
        Field::Rotation if objects.flags(id).contains(ObjectFlags::ANGLES_KNOWN) => {
            game.roster.identities[id.index()].angles
        }
        Field::Rotation => angles::of(objects.local(id).rotation),
        Field::Right | Field::Up | Field::Forward => {
            let [right, up, back] = objects.world(id).axes.0;
            let axis = if field == Field::Right {
                right
            } else if field == Field::Up {
                up
            } else {
                -back
            };
            axis.times(Fixed::ONE)
        }
    };
    new_vec3(vm, vector)
}

#[inline(always)]
pub fn set(game: &mut Game, vm: &mut Vm, object: Handle, key: Value, value: Value) -> Result<()> {
    let Some(id) = game.roster.holder(object.number()) else { return Err(vm.fail(DESTROYED, &[])) };
    match Field::from_key(key) {
        None => set_own(game, vm, id, key, value),
        Some(field) => set_built_in(game, vm, id, field, value),
    }
}

#[inline(never)]
fn set_own(game: &mut Game, vm: &mut Vm, id: ObjectId, key: Value, value: Value) -> Result<()> {
    let held = &mut game.roster.identities[id.index()].fields;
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
fn set_built_in(
    game: &mut Game,
    vm: &mut Vm,
    id: ObjectId,
    field: Field,
    value: Value,
) -> Result<()> {
    let (name, vector) =
        (Value::name(field.name()), vm.vector(value).map(|[x, y, z]| Vec3::new(x, y, z)));
    let problem = match (field, vector) {
        (Field::Position | Field::Rotation | Field::Scale | Field::WorldPosition, Some(vector)) => {
            game.require_dynamic(vm, id)?;
            match field {
                Field::Position => game.world.objects.set_position(id, vector),
                Field::Rotation => set_angles(game, id, vector),
                Field::Scale => game.world.objects.set_scale(id, vector),
                _ => game.world.objects.set_world_position(id, vector),
            }
            return Ok(());
        }
        (Field::Position | Field::Rotation | Field::Scale | Field::WorldPosition, None) => {
            "'{}' takes a Vector3, not a {}"
        }
        (Field::Enabled, _) if value == Value::TRUE || value == Value::FALSE => {
            let enabled = value.is_truthy() && game.roster.is_alive(id);
            game.switch_family(vm, id, |game| game.world.objects.set_enabled(id, enabled));
            return Ok(());
        }
        (Field::Enabled, _) => "'{}' takes true or false, not a {}",
        (Field::Parent, _) => "'{}' cannot be assigned: call SetParent",
        (Field::Active, _) => "'{}' cannot be assigned: set 'enabled'",
        _ => "'{}' cannot be assigned",
    };
    Err(vm.fail(problem, &[name, Vm::type_name(value)]))
}

/// Remembers the angles, since many stand for the same rotation.
#[inline(never)]
pub fn set_angles(game: &mut Game, id: ObjectId, degrees: Vec3) {
    let degrees = angles::within_a_turn(degrees);
    game.world.objects.set_rotation(id, angles::to_rotation(degrees));
    game.world.objects.set_flag(id, ObjectFlags::ANGLES_KNOWN, true);
    game.roster.identities[id.index()].angles = degrees;
}
