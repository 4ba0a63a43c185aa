//! The `Perception` table, and what scripts hear from perceivers.

use greybox_gate::gate;
use greybox_pack::limits::WORLD_REACH;
use greybox_scene::Scene;
use greybox_scene::component::range_of;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, new_vec3, ranged_argument, ranged_vector_argument,
};
use greybox_scripting::objects::Callback;
use greybox_scripting::{ScriptHost, notify};

use crate::{Change, Event};

lua_table! {
    /// Objects that have a `perceiver` or a `perceivable`.
    pub enum Perception as "Perception" {
        /// Whether the perceiver saw `other` at its last look.
        fn CanSee(perceiver: "GameObject", other: "GameObject") -> "boolean";
        /// What it knows of `other`, or else of the hostile thing that it sensed last: that object,
        /// and where it was.
        fn Recall(perceiver: "GameObject", other: "GameObject?") -> "GameObject?", "Vector3?";
        /// Empties its memory, and raises no event.
        fn Forget(perceiver: "GameObject");
        /// A disabled perceiver senses nothing new.
        fn SetEnabled(perceiver: "GameObject", enabled: "boolean");
        /// Sets how many metres it sees.
        fn SetSightRange(perceiver: "GameObject", range: "number");
        /// A hidden perceivable is neither seen nor heard.
        fn SetHidden(perceivable: "GameObject", hidden: "boolean");
        /// Calls `OnHear` on the perceivers within `range` metres, who take `source` to be there.
        fn MakeNoise(point: "Vector3", range: "number", source: "GameObject?");
    }
}

/// Finds the perception and the scene in the game.
type Parts<'a, G> = fn(&mut G) -> (&mut crate::Perception<'a>, &mut Scene<'a>);

/// Serves a function of `Perception`. It takes the whole game, since a noise runs scripts.
#[gate(perception, Perception)]
pub fn call<'a, G: ScriptHost<'a>>(
    game: &mut G,
    vm: &mut Vm,
    function: Perception,
    parts: Parts<'a, G>,
) -> Result<u32> {
    let (perception, scene) = parts(game);
    match function {
        Perception::MakeNoise => make_noise(game, vm, parts)?,
        Perception::SetHidden => {
            let it = scene.component_argument(vm, "perceivable", perception.perceivables)?;
            it.faction = if vm.boolean_argument(1)? { 0 } else { it.own_faction as u16 };
        }
        _ => return ask_perceiver(perception, scene, vm, function),
    }
    Ok(0)
}

fn ask_perceiver(
    perception: &mut crate::Perception,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Perception,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let index =
        perception.perceiver_of(object).ok_or_else(|| scene.lacks(vm, object, "perceiver"))?;
    match function {
        Perception::CanSee => {
            let other = range_of(perception.perceivables, scene.object_argument(vm, 1)?).next();
            return vm.give(Value::boolean(
                other.is_some_and(|other| perception.memory(index, other).is_seen != 0),
            ));
        }
        Perception::Recall => {
            let other = vm.optional(1, |vm, index| scene.object_argument(vm, index))?;
            let Some((other, position)) = perception.known(index, other) else {
                return vm.give(Value::NIL);
            };
            let position = new_vec3(vm, position)?;
            return vm.give_all(&[scene.handle(other), position]);
        }
        Perception::Forget => perception.forget(index),
        Perception::SetEnabled => {
            perception.perceivers[index].enabled = vm.boolean_argument(1)?.into()
        }
        _ => perception.perceivers[index].sight_range = ranged_argument(vm, 1, 0, 500)?,
    }
    Ok(0)
}

fn make_noise<'a, G: ScriptHost<'a>>(game: &mut G, vm: &mut Vm, parts: Parts<'a, G>) -> Result<()> {
    let position = ranged_vector_argument(vm, 0, -WORLD_REACH as i16, WORLD_REACH as i16)?;
    let range = ranged_argument(vm, 1, 0, 500)?;
    let source = vm.optional(2, |vm, index| game.scene().object_argument(vm, index))?;
    for index in 0..parts(game).0.perceivers.len() {
        let (perception, scene) = parts(game);
        let perceiver = perception.perceivers[index].object;
        if Some(perceiver) != source && perception.hears(index, position, range, &mut scene.objects)
        {
            if let Some(source) = source {
                perception.note(index, source, position);
            }
            deliver(game, vm, Event { perceiver, change: Change::Heard, source, position });
        }
    }
    Ok(())
}

/// Tells the perceiver's scripts.
#[inline(never)]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, event: Event) {
    let (Event { perceiver, change, source, position }, scene) = (event, game.scene());
    if scene.roster.behaviours_of(perceiver).is_empty() {
        return;
    }
    let source = source.map_or(Value::NIL, |it| scene.handle(it));
    let callback = match change {
        Change::Heard => {
            // With a full heap the point is nil, and the script's next allocation reports that.
            let point = new_vec3(vm, position).unwrap_or(Value::NIL);
            return notify(game, vm, perceiver, Callback::OnHear, &[point, source]);
        }
        Change::Seen => Callback::OnSee,
        Change::Lost => Callback::OnLoseSight,
        Change::Forgotten => Callback::OnForget,
    };
    notify(game, vm, perceiver, callback, &[source]);
}
