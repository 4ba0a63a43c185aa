//! The `Events` table.

use greybox_gate::gate;
use greybox_script::{Result, Value, Vm, lua_table};

use crate::events::emit;
use crate::{MOST_ARGUMENTS, ScriptHost};

lua_table! {
    /// Named messages between scripts.
    pub enum Events as "Events" {
        /// Calls `listener` for each event of this name, until the running script's object is destroyed.
        fn On(name: "string", listener: "function") -> "integer";
        /// Removes the listener for which `On` gave `id`.
        fn Off(id: "integer");
        /// Calls the listeners at once, oldest first, with up to 8 arguments.
        fn Emit(name: "string", ...: "any");
    }
}

/// Serves a function of `Events`.
#[gate(scripting, Events)]
pub fn call_events<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    function: Events,
) -> Result<u32> {
    match function {
        Events::On => {
            let (name, listener) = (vm.string_argument(0)?, vm.function_argument(1)?);
            let id = game.scripts().subscribe(vm, name, listener)?;
            return vm.give(Value::integer(id));
        }
        Events::Off => {
            let id = vm.integer_argument(0)?;
            game.scripts().drop_subscriptions(vm, &|subscription| subscription.id == id);
        }
        Events::Emit => {
            let (name, mut buffer) = (vm.string_argument(0)?, [Value::NIL; MOST_ARGUMENTS]);
            let arguments = vm.copy_arguments(1, &mut buffer)?;
            emit(game, vm, name, arguments);
        }
    }
    Ok(0)
}
