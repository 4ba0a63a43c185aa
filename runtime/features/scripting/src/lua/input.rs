//! The `Input` table.

use greybox_console::pad::{Motors, PORTS, PadKind};
use greybox_gate::gate;
use greybox_scene::Scene;
use greybox_scene::action::Action;
use greybox_scene::input::{DeadZone, Vibration};
use greybox_script::{Result, Value, Vm, lua_table};

use crate::Scripts;
use crate::arguments::ranged_argument;

lua_table! {
    /// The two pads. `player` is 1 or 2, and 1 by default.
    pub enum Input as "Input" {
        /// Whether a button of the action is down.
        fn IsHeld(action: "ActionName", player: "integer?") -> "boolean";
        /// Whether the action began in this tick.
        fn WasPressed(action: "ActionName", player: "integer?") -> "boolean";
        /// Whether the action ended in this tick.
        fn WasReleased(action: "ActionName", player: "integer?") -> "boolean";
        /// How far the action is pushed right and up, each from −1 to 1.
        fn Axis(action: "ActionName", player: "integer?") -> "number", "number";
        /// Whether a pad is plugged in.
        fn IsConnected(player: "integer?") -> "boolean";
        /// Whether the pad has sticks.
        fn IsAnalog(player: "integer?") -> "boolean";
        /// Runs a DualShock's large motor at `strength` from 0 to 1, and with `buzz` its small one, for up to 60 `seconds` of real time. Replaces the last vibration.
        fn Vibrate(strength: "number", seconds: "number", buzz: "boolean?", player: "integer?");
    }
}

/// Serves a function of `Input`.
#[gate(scripting, Input)]
pub fn call_input(
    scripts: &Scripts,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Input,
) -> Result<u32> {
    let input = &scene.input;
    let controllers = if scripts.in_fixed_update { &input.step } else { &input.tick };
    let answer = match function {
        Input::Vibrate => return vibrate(scene, vm).map(|()| 0),
        Input::IsConnected => controllers[port_argument(vm, 0)?].pad.kind != PadKind::Disconnected,
        Input::IsAnalog => controllers[port_argument(vm, 0)?].pad.kind == PadKind::Analog,
        _ => {
            let (action, controller) =
                (action_argument(scripts, vm, 0)?, &controllers[port_argument(vm, 1)?]);
            match function {
                Input::IsHeld => controller.is_held(action),
                Input::WasPressed => controller.was_pressed(action),
                Input::WasReleased => controller.was_released(action),
                _ => {
                    return vm.give_all(
                        &controller.axis(action, DeadZone::SCRIPTS).map(Value::from_fixed),
                    );
                }
            }
        }
    };
    vm.give(Value::boolean(answer))
}

#[inline(never)]
fn vibrate(scene: &mut Scene, vm: &mut Vm) -> Result<()> {
    let (strength, seconds) = (ranged_argument(vm, 0, 0, 1)?, ranged_argument(vm, 1, 0, 60)?);
    let small = vm.optional(2, Vm::boolean_argument)? == Some(true);
    let motors = Motors { small, large: (strength * 255).to_num() };
    let ticks = (seconds.to_bits() as u32 * scene.time.ticks_per_second).div_ceil(1 << 16) + 1;
    scene.input.vibrations[port_argument(vm, 3)?] = Vibration { motors, ticks };
    Ok(())
}

fn action_argument(scripts: &Scripts, vm: &mut Vm, index: u32) -> Result<Action> {
    let (name, actions) = (vm.string_argument(index)?, scripts.actions);
    let found =
        name.as_name().and_then(|name| actions.binary_search_by_key(&name.0, |it| it.name.0).ok());
    found
        .map(|index| actions[index].action)
        .ok_or_else(|| vm.bad_argument(index, "no action is named \"{}\"", &[name]))
}

fn port_argument(vm: &mut Vm, index: u32) -> Result<usize> {
    let port = (vm.integer_argument_or(index, 1)? as usize).wrapping_sub(1);
    if port < PORTS { Ok(port) } else { Err(vm.bad_argument(index, "the player is 1 or 2", &[])) }
}
