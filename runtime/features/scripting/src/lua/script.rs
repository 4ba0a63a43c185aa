//! The `Script` table.

use greybox_gate::gate;
use greybox_script::{Result, Value, Vm, lua_table};

use crate::ScriptHost;
use crate::arguments::ObjectArguments;
use crate::lifecycle::follow;
use crate::records::BehaviourFlags as Flags;

lua_table! {
    /// Objects that have a `lua_behaviour`. `script` is a file's name up to the first dot.
    pub enum Script as "Script" {
        /// Switches one of the object's scripts on or off, or all of them. One that has failed stays
        /// stopped.
        fn SetEnabled(object: "GameObject", enabled: "boolean", script: "string?");
        /// Whether that script, or any, is switched on and has not failed.
        fn IsEnabled(object: "GameObject", script: "string?") -> "boolean";
    }
}

/// Serves a function of `Script`.
#[gate(scripting, Script)]
pub fn call_script<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    function: Script,
) -> Result<u32> {
    let (scripts, scene) = game.parts();
    let object = scene.object_argument(vm, 0)?;
    let enabled = (function == Script::SetEnabled).then(|| vm.boolean_argument(1)).transpose()?;
    let name = vm.optional(1 + u32::from(enabled.is_some()), Vm::string_argument)?;
    let (own, mut found, mut is_enabled) = (scene.roster.behaviours_of(object), false, false);
    for behaviour in &mut scripts.behaviours[own.clone()] {
        if name.is_none_or(|name| name == Value::name(behaviour.name)) {
            if let Some(enabled) = enabled {
                behaviour.flags.set(Flags::ENABLED, enabled);
            }
            is_enabled |= behaviour.flags & (Flags::ENABLED | Flags::STOPPED) == Flags::ENABLED;
            found = true;
        }
    }
    match (found, name) {
        (false, None) => Err(scene.lacks(vm, object, "lua_behaviour")),
        (false, Some(name)) => {
            Err(vm.fail("\"{}\" has no script named \"{}\"", &[scene.name_of(object), name]))
        }
        _ if enabled.is_none() => vm.give(Value::boolean(is_enabled)),
        _ => {
            follow(game, vm, own);
            Ok(0)
        }
    }
}
