//! The `CharacterController` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, give_vec3, new_vec3, number_between, ranged_argument, ranged_vector_argument,
};

use crate::records::collider::{Build, CharacterFlags as Flags};
use crate::{Physics, character};

lua_table! {
    /// Objects that have a `character_controller`, players included. Assigning a position puts one
    /// there at once, through any wall.
    pub enum CharacterController as "CharacterController" {
        /// Adds metres to the move that it makes in the next step. More than 16 along an axis is an
        /// error, and moves that add up to more are held to 16.
        fn Move(object: "GameObject", motion: "Vector3");
        /// Launches it upwards in metres a second, from the ground or not. A rising platform adds
        /// its own speed.
        fn Jump(object: "GameObject", speed: "number");
        /// Whether it stands on something.
        fn IsGrounded(object: "GameObject") -> "boolean";
        /// What it stands on, the normal there, and the name of that surface's material.
        fn GetGround(object: "GameObject") -> "GameObject?", "Vector3?", "string?";
        /// The wall that held it back in the last step, its normal, and the name of its material.
        fn GetWall(object: "GameObject") -> "GameObject?", "Vector3?", "string?";
        /// Metres a second in the last step, without what a platform carried it.
        fn GetVelocity(object: "GameObject") -> "Vector3";
        /// Metres a second that its ground carries it. In the air, it is the level speed that it
        /// has kept from the ground that it left.
        fn GetPlatformVelocity(object: "GameObject") -> "Vector3";
        /// Whether a wall, and whether a ceiling, held it back in the last step.
        fn GetBlocked(object: "GameObject") -> "boolean", "boolean";
        /// Sets what pulls it down, in metres a second squared. With 0 it flies.
        fn SetGravity(object: "GameObject", gravity: "number");
        /// Changes its height and keeps its soles in place. It gives false, and does nothing, if there is no room.
        fn SetHeight(object: "GameObject", height: "number") -> "boolean";
        /// Sets the highest step that it walks up, at most 0.4 of its height.
        fn SetStepOffset(object: "GameObject", height: "number");
        /// Sets the steepest slope that it walks up, from 0 to 80 degrees.
        fn SetSlopeLimit(object: "GameObject", degrees: "number");
    }
}

/// Serves a function of `CharacterController`.
#[gate(physics, CharacterController)]
pub fn call_character_controller(
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: CharacterController,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let Some(it) = physics.characters.iter_mut().find(|it| it.object == object) else {
        return Err(scene.lacks(vm, object, "character_controller"));
    };
    match function {
        CharacterController::Move => {
            character::request_move(it, ranged_vector_argument(vm, 1, -16, 16)?)
        }
        CharacterController::Jump => character::jump(it, ranged_argument(vm, 1, -50, 50)?),
        CharacterController::IsGrounded => {
            return vm.give(Value::boolean(character::is_grounded(it)));
        }
        CharacterController::GetGround | CharacterController::GetWall => {
            let (flag, piece, normal) = match function {
                CharacterController::GetGround => (Flags::GROUNDED, it.ground, it.footing.normal),
                _ => (Flags::HIT_WALL, it.wall, it.wall_normal),
            };
            if !it.flags.contains(flag) {
                return vm.give(Value::NIL);
            }
            let normal = new_vec3(vm, normal.times(Fixed::ONE))?;
            let object = scene.handle(physics.colliders.get(piece.collider).object);
            return vm.give_all(&[object, normal, Value::name(physics.material(piece))]);
        }
        CharacterController::GetPlatformVelocity => {
            return give_vec3(vm, it.carry.scaled(Fixed::from_num(physics.step.rate)));
        }
        CharacterController::GetVelocity => {
            return give_vec3(vm, it.moved.scaled(Fixed::from_num(physics.step.rate)));
        }
        CharacterController::GetBlocked => {
            let blocked = |flag| Value::boolean(it.flags.contains(flag));
            return vm.give_all(&[blocked(Flags::HIT_WALL), blocked(Flags::HIT_CEILING)]);
        }
        CharacterController::SetGravity => {
            it.gravity = ranged_argument(vm, 1, 0, 200)?;
            it.flags.set(Flags::USES_GRAVITY, it.gravity > 0);
            it.climb_speed = if it.gravity > 0 { it.climb_speed } else { Fixed::ZERO };
        }
        CharacterController::SetHeight => {
            let least = (it.build.radius * 2).max(it.build.step * 5 / 2);
            let height = number_between(vm, 1, least, Fixed::from_num(40))?;
            let fits =
                character::set_height(it, height, &mut physics.colliders, &mut scene.objects);
            return vm.give(Value::boolean(fits));
        }
        CharacterController::SetStepOffset => {
            it.build.step = number_between(vm, 1, Fixed::ZERO, it.build.height * 2 / 5)?
        }
        CharacterController::SetSlopeLimit => {
            (it.build.least_upright, it.build.steepest) =
                Build::slope(ranged_argument(vm, 1, 0, 80)?);
            physics.colliders.disturb(it.collider);
        }
    }
    Ok(0)
}
