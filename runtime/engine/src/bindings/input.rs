//! The `Input` table.

use greybox_pack::api::Input;
use greybox_pack::input::Action;
use greybox_pack::pad::{Motors, PORTS, PadKind};
use greybox_script::{Result, Value, Vm};
use greybox_sim::input::{DeadZone, Vibration};

use super::ranged_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Input) -> Result<u32> {
    let input = &game.world.input;
    let controllers = if game.scripts.in_fixed_update { &input.step } else { &input.tick };
    let answer = match function {
        Input::Vibrate => return vibrate(game, vm).map(|()| 0),
        Input::IsConnected => controllers[port_argument(vm, 0)?].pad.kind != PadKind::Disconnected,
        Input::IsAnalog => controllers[port_argument(vm, 0)?].pad.kind == PadKind::Analog,
        _ => {
            let (action, controller) =
                (action_argument(game, vm, 0)?, &controllers[port_argument(vm, 1)?]);
            match function {
                Input::IsHeld => controller.is_held(action),
                Input::WasPressed => controller.was_pressed(action),
                Input::WasReleased => controller.was_released(action),
                _ => {
                    return vm.give_all(
                        &controller.axis(action, DeadZone::SCRIPTS).map(Value::fraction),
                    );
                }
            }
        }
    };
    vm.give(Value::boolean(answer))
}

#[inline(never)]
fn vibrate(game: &mut Game, vm: &mut Vm) -> Result<()> {
    let (strength, seconds) = (ranged_argument(vm, 0, 0, 1)?, ranged_argument(vm, 1, 0, 60)?);
    let small = vm.optional(2, Vm::boolean_argument)? == Some(true);
    let motors = Motors { small, large: (strength * 255).to_num() };
    let ticks = (seconds.to_bits() as u32 * game.session.ticks_per_second).div_ceil(1 << 16) + 1;
    game.world.input.vibrations[port_argument(vm, 3)?] = Vibration { motors, ticks };
    Ok(())
}

pub fn action_argument(game: &Game, vm: &mut Vm, index: u32) -> Result<Action> {
    let (name, actions) = (vm.string_argument(index)?, game.scripts.actions);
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
