//! The `Perception` table.

use greybox_pack::api::Perception;
use greybox_pack::limits::WORLD_REACH;
use greybox_script::{Result, Value, Vm};
use greybox_sim::component::range_of;

use super::ranges::ranged_vector_argument;
use super::{new_vec3, ranged_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Perception) -> Result<u32> {
    match function {
        Perception::MakeNoise => make_noise(game, vm)?,
        Perception::SetHidden => {
            let it = game
                .component_argument(vm, "perceivable", |game| game.world.perception.perceivables)?;
            it.faction = if vm.boolean_argument(1)? { 0 } else { it.own_faction as u16 };
        }
        _ => return ask_perceiver(game, vm, function),
    }
    Ok(0)
}

fn ask_perceiver(game: &mut Game, vm: &mut Vm, function: Perception) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let index = game
        .world
        .perception
        .perceiver_of(object)
        .ok_or_else(|| game.lacks(vm, object, "perceiver"))?;
    match function {
        Perception::CanSee => {
            let other =
                range_of(game.world.perception.perceivables, game.object_argument(vm, 1)?).next();
            return vm.give(Value::boolean(
                other.is_some_and(|other| game.world.perception.memory(index, other).is_seen != 0),
            ));
        }
        Perception::Recall => {
            let other = vm.optional(1, |vm, index| game.object_argument(vm, index))?;
            let Some((other, position)) = game.world.perception.known(index, other) else {
                return vm.give(Value::NIL);
            };
            let position = new_vec3(vm, position)?;
            return vm.give_all(&[game.handle(other), position]);
        }
        Perception::Forget => game.world.perception.forget(index),
        Perception::SetEnabled => {
            game.world.perception.perceivers[index].enabled = vm.boolean_argument(1)?.into()
        }
        _ => game.world.perception.perceivers[index].sight_range = ranged_argument(vm, 1, 0, 500)?,
    }
    Ok(0)
}

fn make_noise(game: &mut Game, vm: &mut Vm) -> Result<()> {
    let point = ranged_vector_argument(vm, 0, -WORLD_REACH as i16, WORLD_REACH as i16)?;
    let range = ranged_argument(vm, 1, 0, 500)?;
    let source = vm.optional(2, |vm, index| game.object_argument(vm, index))?;
    for index in 0..game.world.perception.perceivers.len() {
        let listener = game.world.perception.perceivers[index].object;
        if Some(listener) != source
            && game.world.perception.hears(index, point, range, &mut game.world.objects)
        {
            source.into_iter().for_each(|source| game.world.perception.note(index, source, point));
            game.report_noise(vm, listener, point, source);
        }
    }
    Ok(())
}
