//! The `Player` table.

use greybox_console::pad::PORTS;
use greybox_gate::gate;
use greybox_pack::arithmetic::millimetres;
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::Physics;
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, number_between, optional_ranged, ranged_argument, word_argument,
};

use crate::Players;
use crate::player::{Movement, begin_quick_turn};
use crate::records::{PlayerFlags as Flags, Scheme, SpawnId};

lua_table! {
    /// Objects that have a `player_input`, a `player_motor` or a first- or third-person controller.
    pub enum Player as "Player" {
        /// The first active player that a pad controls, by default pad 1.
        fn Find(pad: "integer?") -> "GameObject?";
        /// Whether it obeys the pad. Without that it stops, still falls, and uses nothing.
        fn SetInputEnabled(object: "GameObject", enabled: "boolean");
        /// Whether it obeys the pad, which it does not while a timeline locks the players.
        fn IsInputEnabled(object: "GameObject") -> "boolean";
        /// `"first_person"`, `"third_person_tank"` or `"third_person_camera_relative"`.
        fn SetScheme(object: "GameObject", scheme: "string");
        /// Sets the speeds of looking sideways and up, from −10 to 10. A negative one inverts.
        fn SetLookSensitivity(object: "GameObject", x: "number", y: "number");
        /// Sets the share of a stick's travel that does nothing, up to 0.95.
        fn SetDeadZone(object: "GameObject", share: "number");
        /// Sets the metres a second of walking, and perhaps of running and of going backwards.
        fn SetSpeed(object: "GameObject", walk: "number", run: "number?", back: "number?");
        /// Whether the run button works.
        fn SetAllowRun(object: "GameObject", allow: "boolean");
        /// Sets the degrees a second at which it turns.
        fn SetTurnSpeed(object: "GameObject", degrees: "number");
        /// Turns it round on the spot, in its motor's `quick_turn_seconds`.
        fn QuickTurn(object: "GameObject");
        /// Sets the metres a second squared of starting and stopping; 0 is instant.
        fn SetAcceleration(object: "GameObject", acceleration: "number");
        /// Sets the metres that it jumps; 0 turns jumping off.
        fn SetJumpHeight(object: "GameObject", height: "number");
        /// `"idle"`, `"walk"`, `"run"`, `"jump"` or `"fall"`, and its level speed.
        fn GetState(object: "GameObject") -> "string", "number";
        /// Makes it respawn at a spawn point's id, or where any object is now.
        fn SetSpawn(object: "GameObject", point: "string|GameObject");
        /// Puts it at rest where it respawns, after a `SetSpawn` if `point` is given.
        fn Respawn(object: "GameObject", point: "string|GameObject?");
    }
}

/// Serves a function of `Player`. `is_locked` says that a timeline keeps the pads from the players.
#[gate(players, Player)]
pub fn call_player(
    players: &mut Players,
    is_locked: bool,
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Player,
) -> Result<u32> {
    if function == Player::Find {
        optional_ranged(vm, 0, 1, PORTS as i16)?;
        let port = vm.integer_argument_or(0, 1)? as u16 - 1;
        let mut all = players.players.iter();
        let found = all.find(|it| it.port == port && scene.objects.is_active(it.object));
        return scene.give_object(vm, found.map(|it| it.object));
    }
    let object = scene.object_argument(vm, 0)?;
    let Some(it) = players.get_mut(object) else {
        return Err(scene.lacks(vm, object, "player_input"));
    };
    match function {
        Player::IsInputEnabled => {
            return vm.give(Value::boolean(it.flags.contains(Flags::ENABLED) && !is_locked));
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
            let back = optional_ranged(vm, 3, 0, 100)?;
            (it.move_speed, it.run_speed) = (ranged_argument(vm, 1, 0, 100)?, run);
            if let Some(back) = back {
                it.back_speed = back;
                it.flags.insert(Flags::OWN_BACK_SPEED);
            }
        }
        Player::SetTurnSpeed => it.turn_speed = ranged_argument(vm, 1, 0, 3600)?,
        Player::QuickTurn => begin_quick_turn(it),
        Player::SetAcceleration => it.acceleration = ranged_argument(vm, 1, 0, 1000)?,
        Player::SetJumpHeight => it.jump_height = ranged_argument(vm, 1, 0, 50)?,
        Player::GetState => {
            let movement = players.movement(physics, object).unwrap_or_default();
            let state = vm.new_string(state(movement).as_bytes())?;
            return vm.give_all(&[state, Value::from_fixed(movement.speed)]);
        }
        _ => {
            if function == Player::SetSpawn || !vm.argument(1).is_nil() {
                let point = point_argument(players, scene, vm)?;
                players.set_home(object, point, &mut scene.objects);
            }
            if function == Player::Respawn {
                players.respawn(object, physics, &mut scene.objects);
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

fn point_argument(players: &Players, scene: &Scene, vm: &mut Vm) -> Result<ObjectId> {
    let name = vm.argument(1);
    let Some(id) = vm.bytes(name).map(SpawnId::of) else { return scene.object_argument(vm, 1) };
    let found = players.find_spawn(id);
    found.ok_or_else(|| vm.bad_argument(1, "no spawn point has the id \"{}\"", &[name]))
}
