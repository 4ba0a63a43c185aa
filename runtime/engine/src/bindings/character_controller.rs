//! The `CharacterController` table.

use greybox_pack::Fixed;
use greybox_pack::api::CharacterController as Function;
use greybox_pack::collider::{Build, CharacterFlags as Flags};
use greybox_script::{Result, Value, Vm};
use greybox_sim::character;

use super::ranges::{number_between, ranged_vector_argument};
use super::{give_vec3, new_vec3, ranged_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Function) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let physics = &mut game.world.physics;
    let Some(it) = physics.characters.iter_mut().find(|it| it.object == object) else {
        return Err(game.lacks(vm, object, "character_controller"));
    };
    match function {
        Function::Move => character::request_move(it, ranged_vector_argument(vm, 1, -16, 16)?),
        Function::Jump => character::jump(it, ranged_argument(vm, 1, -50, 50)?),
        Function::IsGrounded => return vm.give(Value::boolean(character::is_grounded(it))),
        Function::GetGround if !it.flags.contains(Flags::GROUNDED) => return vm.give(Value::NIL),
        Function::GetGround => {
            let normal = new_vec3(vm, it.footing.normal.times(Fixed::ONE))?;
            let ground = physics.colliders.get(it.ground).object;
            return vm.give_all(&[game.handle(ground), normal]);
        }
        Function::GetVelocity => {
            return give_vec3(vm, it.moved.scaled(Fixed::from_num(physics.step.rate)));
        }
        Function::GetBlocked => {
            let blocked = |flag| Value::boolean(it.flags.contains(flag));
            return vm.give_all(&[blocked(Flags::HIT_WALL), blocked(Flags::HIT_CEILING)]);
        }
        Function::SetGravity => {
            it.gravity = ranged_argument(vm, 1, 0, 200)?;
            it.flags.set(Flags::USES_GRAVITY, it.gravity > 0);
            it.climb_speed = if it.gravity > 0 { it.climb_speed } else { Fixed::ZERO };
        }
        Function::SetHeight => {
            let least = (it.build.radius * 2).max(it.build.step * 5 / 2);
            let height = number_between(vm, 1, least, Fixed::from_num(40))?;
            let fits =
                character::set_height(it, height, &mut physics.colliders, &mut game.world.objects);
            return vm.give(Value::boolean(fits));
        }
        Function::SetStepOffset => {
            it.build.step = number_between(vm, 1, Fixed::ZERO, it.build.height * 2 / 5)?
        }
        Function::SetSlopeLimit => {
            (it.build.least_upright, it.build.steepest) =
                Build::slope(ranged_argument(vm, 1, 0, 80)?);
            physics.colliders.disturb(it.collider);
        }
    }
    Ok(0)
}
