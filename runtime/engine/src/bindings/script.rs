//! The `Script` table.

use greybox_pack::api::Script;
use greybox_pack::script::BehaviourFlags as Flags;
use greybox_script::{Result, Value, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Script) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let enabled = (function == Script::SetEnabled).then(|| vm.boolean_argument(1)).transpose()?;
    let name = vm.optional(1 + u32::from(enabled.is_some()), Vm::string_argument)?;
    let (own, mut found, mut is_enabled) = (game.behaviours_of(object), false, false);
    for behaviour in &mut game.scripts.behaviours[own.clone()] {
        if name.is_none_or(|name| name == Value::name(behaviour.name)) {
            enabled.into_iter().for_each(|enabled| behaviour.flags.set(Flags::ENABLED, enabled));
            is_enabled |= behaviour.flags & (Flags::ENABLED | Flags::STOPPED) == Flags::ENABLED;
            found = true;
        }
    }
    match (found, name) {
        (false, None) => Err(game.lacks(vm, object, "lua_behaviour")),
        (false, Some(name)) => {
            Err(vm.fail("\"{}\" has no script named \"{}\"", &[game.name_of(object), name]))
        }
        _ if enabled.is_none() => vm.give(Value::boolean(is_enabled)),
        _ => {
            game.follow(vm, own);
            Ok(0)
        }
    }
}
