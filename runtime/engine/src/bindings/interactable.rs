//! The `Interactable` table.

use greybox_pack::Fixed;
use greybox_pack::api::Interactable;
use greybox_pack::player::InteractableFlags as Flags;
use greybox_script::{Result, Value, Vm};

use super::ranged_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Interactable) -> Result<u32> {
    let rate = game.world.physics.step.rate as u32;
    let it =
        game.component_argument(vm, "interactable", |game| game.world.players.interactables)?;
    match function {
        Interactable::SetEnabled => it.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Interactable::IsEnabled => {
            return vm.give(Value::boolean(it.flags.contains(Flags::ENABLED)));
        }
        Interactable::SetPrompt => {
            let problem = "a prompt must be a string that is written out in a script";
            it.prompt =
                vm.string_argument(1)?.as_name().ok_or_else(|| vm.bad_argument(1, problem, &[]))?;
            it.flags.insert(Flags::OWN_PROMPT);
        }
        Interactable::GetCooldown => {
            return vm
                .give(Value::fraction(Fixed::from_bits((((it.wait << 12) / rate) << 4) as i32)));
        }
        Interactable::SetCooldown => {
            let seconds = ranged_argument(vm, 1, 0, 3600)?.to_bits() as u32 >> 4;
            it.wait = (seconds * rate + (1 << 11)) >> 12;
        }
    }
    Ok(0)
}
