//! The `Events` table.

use greybox_pack::api::Events;
use greybox_script::{Result, Value, Vm};

use crate::game::Game;
use crate::script::MOST_ARGUMENTS;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Events) -> Result<u32> {
    match function {
        Events::On => {
            let (name, listener) = (vm.string_argument(0)?, vm.function_argument(1)?);
            let id = game.subscribe(vm, name, listener)?;
            return vm.give(Value::integer(id));
        }
        Events::Off => {
            let id = vm.integer_argument(0)?;
            game.drop_subscriptions(vm, &|subscription| subscription.id == id);
        }
        Events::Emit => {
            let (name, mut buffer) = (vm.string_argument(0)?, [Value::NIL; MOST_ARGUMENTS]);
            let arguments = vm.copy_arguments(1, &mut buffer)?;
            game.emit(vm, name, arguments);
        }
    }
    Ok(0)
}
