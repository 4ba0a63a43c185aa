//! The `Input` table.

use greybox_pack::api::Input;
use greybox_pack::input::Action;
use greybox_pack::pad::{PORTS, PadKind};
use greybox_script::{Result, Value, Vm};
use greybox_sim::input::DEAD_ZONE;

use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Input) -> Result<u32> {
    let asks_about_pad = matches!(function, Input::IsConnected | Input::IsAnalog);
    let action = if asks_about_pad { Action::default() } else { action_argument(game, vm, 0)? };
    let input = &game.world.input;
    let controllers = if game.scripts.in_fixed_update { &input.step } else { &input.tick };
    let controller = &controllers[port_argument(vm, u32::from(!asks_about_pad))?];
    vm.give(Value::boolean(match function {
        Input::IsHeld => controller.is_held(action),
        Input::WasPressed => controller.was_pressed(action),
        Input::WasReleased => controller.was_released(action),
        Input::Axis => {
            return vm.give_all(&controller.axis(action, DEAD_ZONE).map(Value::fraction));
        }
        Input::IsConnected => controller.pad.kind != PadKind::Disconnected,
        Input::IsAnalog => controller.pad.kind == PadKind::Analog,
    }))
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
