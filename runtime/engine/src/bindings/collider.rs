//! The `Collider` table.

use greybox_pack::Fixed;
use greybox_pack::api::Collider;
use greybox_pack::collider::{ColliderFlags as Flags, ColliderId, LAYERS};
use greybox_pack::convex::ConvexKind;
use greybox_script::{Result, Value, Vm};
use greybox_sim::collision::half_bounds;
use greybox_sim::collision::math::{millimetres, upwards};

use super::physics::{REACH, layer_mask};
use super::ranges::{number_between, ranged_vector_argument};
use super::{new_vec3, ranged_argument};
use crate::game::Game;

#[inline(never)]
pub fn collider_argument(game: &Game, vm: &mut Vm, index: u32) -> Result<ColliderId> {
    let object = game.object_argument(vm, index)?;
    let found = game.world.physics.colliders.of(object);
    found.ok_or_else(|| vm.bad_argument(index, "\"{}\" has no collider", &[game.name_of(object)]))
}

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Collider) -> Result<u32> {
    let id = collider_argument(game, vm, 0)?;
    let colliders = &mut game.world.physics.colliders;
    let mut record = *colliders.get(id);
    match function {
        Collider::IsEnabled => {
            return vm.give(Value::boolean(record.flags.contains(Flags::ENABLED)));
        }
        Collider::IsTrigger => {
            return vm.give(Value::boolean(record.flags.contains(Flags::TRIGGER)));
        }
        Collider::GetLayer => return vm.give(Value::integer(record.layer.trailing_zeros() as i32)),
        Collider::GetBounds => {
            colliders.sync(&mut game.world.objects);
            let (center, half) = (colliders.shape(id).origin, half_bounds(colliders.shape(id)));
            let both = [new_vec3(vm, center)?, new_vec3(vm, half + half)?];
            return vm.give_all(&both);
        }
        Collider::SetEnabled => record.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Collider::SetTrigger if record.flags.intersects(Flags::MESH | Flags::CHARACTER) => {
            return Err(vm.bad_argument(0, "a mesh or a character cannot be a trigger", &[]));
        }
        Collider::SetTrigger => record.flags.set(Flags::TRIGGER, vm.boolean_argument(1)?),
        Collider::SetLayer => {
            ranged_argument(vm, 1, 0, LAYERS as i16 - 1)?;
            record.layer = 1 << vm.integer_argument(1)?;
        }
        Collider::SetCollidesWith => {
            record.mask = layer_mask(vm, vm.argument(1))
                .ok_or_else(|| vm.wrong_type(1, "a list of layers from 0 to 15"))?;
        }
        Collider::SetSize | Collider::SetRadius | Collider::SetOffset => {
            game.require_dynamic(vm, record.object)?;
            return resize(game, vm, function, id).map(|()| 0);
        }
    }
    colliders.replace(id, record);
    Ok(0)
}

fn resize(game: &mut Game, vm: &mut Vm, function: Collider, id: ColliderId) -> Result<()> {
    let colliders = &mut game.world.physics.colliders;
    let is_box = colliders.shape(id).kind == ConvexKind::BOX;
    let problem = match function {
        _ if colliders.flags(id).contains(Flags::CHARACTER) => "it is a character: use SetHeight",
        Collider::SetSize if !is_box => "it is round: use SetRadius",
        Collider::SetRadius if is_box => "it is a box: use SetSize",
        Collider::SetSize => {
            let half = ranged_vector_argument(vm, 1, 0, REACH)?.scaled(Fixed::ONE / 2);
            colliders.resize(id).half_size = half;
            return Ok(());
        }
        Collider::SetRadius => {
            let most = Fixed::from(REACH);
            let radius = number_between(vm, 1, millimetres(5), most / 2)?;
            let height = vm.optional(2, |vm, index| number_between(vm, index, radius * 2, most))?;
            let mover = colliders.resize(id);
            mover.radius = radius;
            mover.half_size = height.map_or(mover.half_size, |height| upwards(height / 2));
            return Ok(());
        }
        _ => {
            colliders.resize(id).center = ranged_vector_argument(vm, 1, -REACH, REACH)?;
            return Ok(());
        }
    };
    Err(vm.bad_argument(0, problem, &[]))
}
