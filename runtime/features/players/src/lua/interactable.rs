//! The `Interactable` table.

use greybox_float::from_integer;
use greybox_gate::gate;
use greybox_scene::Scene;
use greybox_script::{Float, Number, Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, ranged_argument};
use greybox_ui::records::PROMPT_BYTES;

use crate::Players;
use crate::records::InteractableFlags as Flags;

lua_table! {
    /// Objects that have an `interactable`.
    pub enum Interactable as "Interactable" {
        /// Whether it can be used. This also renews one that is not repeatable.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Its switch, which using one that is not repeatable turns off.
        fn IsEnabled(object: "GameObject") -> "boolean";
        /// Sets the text after the button. It must be written out in the call.
        fn SetPrompt(object: "GameObject", prompt: "PromptName");
        /// The seconds until it can be used again.
        fn GetCooldown(object: "GameObject") -> "number";
        /// Sets the seconds until it can be used again, this once.
        fn SetCooldown(object: "GameObject", seconds: "number");
    }
}

/// Serves a function of `Interactable`.
#[gate(players, Interactable)]
pub fn call_interactable(
    players: &mut Players,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Interactable,
) -> Result<u32> {
    let it = scene.component_argument(vm, "interactable", players.interactables)?;
    let time = &scene.time;
    match function {
        Interactable::SetEnabled => it.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Interactable::IsEnabled => {
            return vm.give(Value::boolean(it.flags.contains(Flags::ENABLED)));
        }
        Interactable::SetPrompt => {
            let problem = "a prompt must be a string that is written out in a script";
            let text = vm.string_argument(1)?;
            if vm.bytes(text).is_some_and(|bytes| bytes.len() > PROMPT_BYTES) {
                let most = [Value::integer(PROMPT_BYTES as i32)];
                return Err(vm.bad_argument(
                    1,
                    "the prompt is too long: use at most {} bytes",
                    &most,
                ));
            }
            it.prompt = text.as_name().ok_or_else(|| vm.bad_argument(1, problem, &[]))?;
            it.flags.insert(Flags::OWN_PROMPT);
        }
        Interactable::GetCooldown => {
            let [steps, rate] =
                [it.wait, time.ticks_per_second].map(|it| Float(from_integer(it as i32)));
            return vm.give_number(Number::Float((steps / rate).0));
        }
        Interactable::SetCooldown => it.wait = time.ticks_in(ranged_argument(vm, 1, 0, 3600)?),
    }
    Ok(0)
}
