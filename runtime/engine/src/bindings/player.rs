//! The `Player` table.

use greybox_pack::Fixed;
use greybox_pack::api::Player;
use greybox_pack::object::ObjectId;
use greybox_pack::pad::PORTS;
use greybox_pack::player::{PlayerFlags as Flags, Scheme, SpawnId};
use greybox_script::{Result, Value, Vm};
use greybox_sim::collision::math::millimetres;
use greybox_sim::player::Movement;

use super::ranged_argument;
use super::ranges::{number_between, optional_ranged, word_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Player) -> Result<u32> {
    if function == Player::Find {
        optional_ranged(vm, 0, 1, PORTS as i16)?;
        let (port, world) = (vm.integer_argument_or(0, 1)? as u16 - 1, &game.world);
        let mut players = world.players.players.iter();
        let found = players.find(|it| it.port == port && world.objects.is_active(it.object));
        return game.give_object(vm, found.map(|it| it.object));
    }
    let object = game.object_argument(vm, 0)?;
    let Some(it) = game.world.players.get_mut(object) else {
        return Err(game.lacks(vm, object, "player_input"));
    };
    match function {
        Player::IsInputEnabled => {
            return vm.give(Value::boolean(it.flags.contains(Flags::ENABLED)));
        }
        Player::SetInputEnabled => it.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Player::SetAllowRun => it.flags.set(Flags::MAY_RUN, vm.boolean_argument(1)?),
        Player::SetScheme => {
            let words = ["first_person", "third_person_tank", "third_person_camera_relative"];
            it.scheme = [Scheme::FIRST_PERSON, Scheme::TANK, Scheme::CAMERA_RELATIVE]
                [word_argument(vm, 1, &words)?];
        }
        Player::SetLookSensitivity => {
            it.look_sensitivity =
                [ranged_argument(vm, 1, -10, 10)?, ranged_argument(vm, 2, -10, 10)?]
        }
        Player::SetDeadZone => {
            it.dead_zone = number_between(vm, 1, Fixed::ZERO, millimetres(950))?;
            it.flags.remove(Flags::ALLOWS_FOR_WEAR);
        }
        Player::SetSpeed => {
            let run = optional_ranged(vm, 2, 0, 100)?.unwrap_or(it.run_speed);
            (it.move_speed, it.run_speed) = (ranged_argument(vm, 1, 0, 100)?, run);
        }
        Player::SetTurnSpeed => it.turn_speed = ranged_argument(vm, 1, 0, 3600)?,
        Player::SetAcceleration => it.acceleration = ranged_argument(vm, 1, 0, 1000)?,
        Player::SetJumpHeight => it.jump_height = ranged_argument(vm, 1, 0, 50)?,
        Player::GetState => {
            let movement =
                game.world.players.movement(&game.world.physics, object).unwrap_or_default();
            let state = vm.new_string(state(movement).as_bytes())?;
            return vm.give_all(&[state, Value::fraction(movement.speed)]);
        }
        _ => {
            if function == Player::SetSpawn || !vm.argument(1).is_nil() {
                let point = point_argument(game, vm)?;
                game.world.players.set_home(object, point, &mut game.world.objects);
            }
            let world = &mut game.world;
            if function == Player::Respawn {
                world.players.respawn(object, &mut world.physics, &mut world.objects);
            }
        }
    }
    Ok(0)
}

fn state(movement: Movement) -> &'static str {
    match movement {
        Movement { jumping: true, .. } => "jump",
        Movement { grounded: false, .. } => "fall",
        Movement { running: true, .. } => "run",
        Movement { speed, .. } if speed > 0 => "walk",
        _ => "idle",
    }
}

fn point_argument(game: &Game, vm: &mut Vm) -> Result<ObjectId> {
    let name = vm.argument(1);
    let Some(id) = vm.bytes(name).map(SpawnId::of) else { return game.object_argument(vm, 1) };
    let found = game.world.players.find_spawn(id);
    found.ok_or_else(|| vm.bad_argument(1, "no spawn point has the id \"{}\"", &[name]))
}
